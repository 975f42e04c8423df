package tokens

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// A vocabulary numbers words. Folding is slow and spellings recur, so a spelling
// is folded only when it is new, or has lost its place among the recent ones.
type vocabulary struct {
	words  []string
	byWord map[string]int32
	long   map[string]int32 // The spellings that do not fit in a key.
	recent []entry          // By a hash of the key.
}

// An entry's key is a spelling's bytes and then zeros, which no text holds.
type entry struct {
	low, high uint64
	id        int32
}

const keyBytes = 16

func newVocabulary(textBytes int) *vocabulary {
	expected := min(textBytes/50, 1<<15)
	return &vocabulary{
		byWord: make(map[string]int32, expected), long: make(map[string]int32),
		recent: make([]entry, 2<<bits.Len(uint(expected))),
	}
}

// id returns the number of a spelling's word. rest is the text from its start on.
func (v *vocabulary) id(spelling string, rest []byte) int32 {
	if len(spelling) > keyBytes || len(rest) < keyBytes {
		id, seen := v.long[spelling]
		if !seen {
			id = v.add(spelling)
			v.long[spelling] = id
		}
		return id
	}
	width := uint(8 * len(spelling))
	low := binary.LittleEndian.Uint64(rest) & (1<<width - 1)
	high := binary.LittleEndian.Uint64(rest[8:]) & (1<<(max(width, 64)-64) - 1)
	a, b := bits.Mul64(low^0x9e3779b97f4a7c15, high^0xd1342543de82ef95)
	e := &v.recent[(a^b)&uint64(len(v.recent)-1)]
	if e.low != low || e.high != high {
		*e = entry{low, high, v.add(spelling)}
	}
	return e.id
}

func (v *vocabulary) add(spelling string) int32 {
	word := fold(spelling)
	id, seen := v.byWord[word]
	if !seen {
		id = int32(len(v.words))
		v.byWord[word], v.words = id, append(v.words, strings.Clone(word)) // The clone lets the text go.
	}
	return id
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
