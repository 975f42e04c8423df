package stylometry

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"whichnorm/internal/analysis/stylometry/tokens"
)

// Features says what is counted: runs of N words, or of N characters.
type Features struct {
	Characters bool
	N          int
}

const maxN = 10

// ParseFeatures reads words, words:N or chars:N, and their obvious other spellings.
func ParseFeatures(text string) (Features, error) {
	syntax := regexp.MustCompile(`^(?:w|words?|(c|chars?|characters?))[-: ]?(\d*)(?:-?grams?)?$`)
	if parts := syntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); parts != nil {
		f := Features{Characters: parts[1] != "", N: 1}
		if parts[2] != "" {
			f.N, _ = strconv.Atoi(parts[2]) // Digits can only be too large, and then give the largest int.
		} else if f.Characters {
			f.N = 3
		}
		if f.N >= 1 && f.N <= maxN {
			return f, nil
		}
	}
	return Features{}, fmt.Errorf("%q names no features; use words, words:N for runs of N words, or chars:N, with N from 1 to %d", text, maxN)
}

// String names the features in the plural.
func (f Features) String() string {
	switch {
	case f.Characters:
		return fmt.Sprintf("character %d-grams", f.N)
	case f.N > 1:
		return fmt.Sprintf("word %d-grams", f.N)
	}
	return "words"
}

// lacksSpaces reports whether most of a vocabulary is whole clauses, in scripts that
// are written without spaces. A text that was cut into words beforehand passes.
func lacksSpaces(words []string) bool {
	var inClauses, all int
	for _, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		if all += len(word); size < 3 {
			continue
		}
		letters := utf8.RuneCountInString(word)
		if letters >= 5 && unicode.In(first, unicode.Han, unicode.Hiragana) || letters >= 15 && unicode.In(first, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
			inClauses += len(word)
		}
	}
	return 2*inClauses > all
}

// A Profile is a text's features, slice by slice.
type Profile struct {
	Features []string // Each once.
	Slices   [][]int32
}

// Profile finds a text's features. With slice above 0 the text is cut into runs of
// that many words, and the rest is dropped; a shorter text stays whole.
func (f Features) Profile(text *tokens.Text, slice int) Profile {
	if slice == 0 || slice > len(text.IDs) {
		slice = len(text.IDs)
	}
	var p Profile
	for from := 0; from+slice <= len(text.IDs); from += slice {
		p.Slices = append(p.Slices, text.IDs[from:from+slice])
	}
	if f == (Features{N: 1}) {
		p.Features = text.Words
		return p
	}
	idOf := make(map[string]int32)
	for i, words := range p.Slices {
		line, starts := f.units(text.Words, words)
		grams := make([]int32, max(0, len(starts)-f.N))
		for at := range grams {
			gram := line[starts[at]:starts[at+f.N]]
			id, seen := idOf[gram]
			if !seen {
				id = int32(len(p.Features))
				idOf[gram], p.Features = id, append(p.Features, f.spell(gram))
			}
			grams[at] = id
		}
		p.Slices[i] = grams
	}
	return p
}

// units returns the words with a space after each, and where each word or character
// starts and the last ends. Every n-gram is a piece of that line, so none is copied.
func (f Features) units(vocabulary []string, words []int32) (string, []int32) {
	var line strings.Builder
	var starts []int32
	for _, id := range words {
		starts = append(starts, int32(line.Len()))
		line.WriteString(vocabulary[id])
		line.WriteByte(' ')
	}
	if !f.Characters {
		return line.String(), append(starts, int32(line.Len()))
	}
	starts = make([]int32, 0, utf8.RuneCountInString(line.String()))
	for at := range line.String() {
		starts = append(starts, int32(at))
	}
	return line.String(), starts
}

// Blank is the space between words in a character n-gram's name. A true space at
// a name's end would not survive in a table.
const Blank = "␣"

// spell puts one space between a gram's units.
func (f Features) spell(gram string) string {
	if f.Characters {
		return strings.Join(strings.Split(strings.ReplaceAll(gram, " ", Blank), ""), " ")
	}
	return gram[:len(gram)-1]
}

// count adds each of a slice's features to its column, or nowhere where that is -1.
func count(row []float64, slice, columnOf []int32) {
	for _, id := range slice {
		if column := columnOf[id]; column >= 0 {
			row[column]++
		}
	}
}
