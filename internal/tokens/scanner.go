package tokens

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// kind is what a character means for a word. The order matters: from mark on, a
// character continues one.
type kind uint8

const (
	other kind = iota
	hyphen
	apostrophe
	mark
	invisible
	letter
)

func kindOf(r rune) kind {
	switch r {
	case '-', '\u2010', '\u2011':
		return hyphen
	case '\'', '’', '‘', 'ʼ':
		return apostrophe
	case '\u00ad', '\u2060', '\ufeff': // Soft hyphens and word joiners.
		return invisible
	}
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsMark(r):
		return mark
	}
	return other
}

// A kindTable covers most alphabets and the common punctuation.
type kindTable [0x2070]kind

var commonKinds = sync.OnceValue(func() *kindTable {
	var kinds kindTable
	for r := range kinds {
		kinds[r] = kindOf(rune(r))
	}
	return &kinds
})

// A scanner finds words as they are spelt, in valid UTF-8.
type scanner struct {
	text  string
	at    int
	kinds *kindTable
}

// peek returns the kind and size of the character at a place, and size 0 at the end.
func (s *scanner) peek(at int) (kind, int) {
	r, size := utf8.DecodeRuneInString(s.text[at:])
	if int(r) < len(s.kinds) {
		return s.kinds[r], size
	}
	return kindOf(r), size
}

// endOfRun returns where the letters and marks from a place end.
func (s *scanner) endOfRun(at int) int {
	text, kinds := s.text, s.kinds
	for at < len(text) {
		k, size := kinds[text[at]], 1
		if lead := text[at]; lead >= 0xe0 {
			k, size = s.peek(at)
		} else if lead >= utf8.RuneSelf {
			k, size = kinds[int(lead&0x1f)<<6|int(text[at+1]&0x3f)], 2
		}
		if k < mark {
			break
		}
		at += size
	}
	return at
}

// next returns the next word, or "" after the last.
func (s *scanner) next() string {
	start := s.at
	for k, size := s.peek(start); k != letter; k, size = s.peek(start) {
		if size == 0 {
			return ""
		}
		start += size
	}
	s.at = s.endOfRun(start)
	for {
		joint, size := s.peek(s.at)
		if joint == other {
			break
		}
		from := s.at + size
		if k, _ := s.peek(from); k != letter {
			break
		}
		to := s.endOfRun(from)
		if joint == apostrophe && !isEnding(s.text[from:to]) {
			break
		}
		s.at = to
	}
	word := s.text[start:s.at]
	if s.at < len(s.text) && s.text[s.at] == ' ' { // Spares most words a look.
		s.at++
	}
	return word
}

func isEnding(spelling string) bool {
	switch fold(spelling) {
	case "t", "s", "d", "m", "ll", "ve", "em", "im", "re":
		return true
	}
	return false
}

// fold turns a spelling into its word.
func fold(spelling string) string {
	if !strings.ContainsFunc(spelling, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return spelling
	}
	kinds := commonKinds()
	word := norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '\ufeff' || int(r) < len(kinds) && kinds[r] == invisible:
			return -1
		case int(r) < len(kinds) && kinds[r] == hyphen:
			return '-'
		case int(r) < len(kinds) && kinds[r] == apostrophe:
			return '^'
		}
		return r
	}, spelling))
	if strings.Contains(word, "Σ") { // Its small form depends on its place in the word.
		word = cases.Lower(language.Und).String(strings.ReplaceAll(word, "İ", "i"))
	} else if lower := strings.ToLower(word); lower != word {
		word = lower
	} else {
		return word
	}
	return norm.NFC.String(word) // Some accents compose with small letters only.
}
