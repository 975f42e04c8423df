package tokens

import (
	"sync"
	"unicode"
	"unicode/utf8"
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

// next returns where the next word starts and ends. After the last, the two are equal.
func (s *scanner) next() (start, end int) {
	start = s.at
	for k, size := s.peek(start); k != letter; k, size = s.peek(start) {
		if size == 0 {
			return start, start
		}
		start += size
	}
	s.at = s.endOfRun(start)
	for s.at < len(s.text) && s.text[s.at] != ' ' {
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
	end = s.at
	if s.at < len(s.text) && s.text[s.at] == ' ' { // Spares most words a look.
		s.at++
	}
	return start, end
}

func isEnding(spelling string) bool {
	switch fold(spelling) {
	case "t", "s", "d", "m", "ll", "ve", "em", "im", "re":
		return true
	}
	return false
}
