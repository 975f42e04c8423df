package intake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// Case says whether names that differ only in letter case are one value.
type Case string

const (
	// GuessCase ignores letter case, but refuses short codes such as AA, Aa and aa.
	GuessCase   Case = ""
	IgnoreCase  Case = "ignore"
	RespectCase Case = "respect"
)

// UnmarshalText reads ignore or respect.
func (c *Case) UnmarshalText(text []byte) error {
	if *c = Case(strings.ToLower(string(text))); *c != IgnoreCase && *c != RespectCase {
		return fmt.Errorf("%q is no way to treat letter case; use ignore or respect", text)
	}
	return nil
}

// A Level is one value of a label, a group column or a text column.
type Level struct {
	Key  string // Equal for all its spellings.
	Name string // Its commonest spelling.
}

type level struct {
	Level
	number     float64 // NaN for a word.
	rows       int
	otherCased string // A spelling that differs from Name in letter case.
	otherTyped string // One that differs only in what plain removes.
}

// levels are a column's different values: numbers in rising order, then words.
type levels struct {
	all     []level
	of      []int32 // For each row, an index into all, or -1 where the cell is missing.
	present int
}

func tidy(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

// plain removes slips of typing: full-width letters, doubled spaces, and a stop or comma
// at the end.
func plain(name string) string {
	name = strings.Join(strings.Fields(width.Fold.String(name)), " ")
	return cmp.Or(strings.TrimRight(name, ".,; "), name)
}

func fold(text string) string {
	if utf8.RuneCountInString(text) == len(text) && utf8.ValidString(text) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(cases.Fold().String(text))
}

// newLevels merges the spellings of each value. numberAt gives a cell as the reader
// parsed it, since only the reader knows the decimal mark.
func newLevels(texts []string, numberAt func(row int) float64, letterCase Case, verbatim bool) *levels {
	l := &levels{of: make([]int32, len(texts))}
	var spellings []level
	index := make(map[string]int32)
	for row, text := range texts {
		at, ok := index[text]
		if !ok {
			at = int32(len(spellings))
			index[text], spellings = at, append(spellings, newSpelling(text, numberAt(row), letterCase, verbatim))
		}
		spellings[at].rows++
		l.of[row] = at
	}
	order := indices.Sorted(len(spellings), func(i, j int32) int {
		a, b := &spellings[i], &spellings[j]
		// Compare puts NaN first, so the words come last when the signs are turned.
		if c := cmp.Compare(-b.number, -a.number); c != 0 {
			return c
		}
		return cmp.Or(strings.Compare(a.Key, b.Key), b.rows-a.rows, len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name))
	})
	levelOf := make([]int32, len(spellings))
	for _, i := range order {
		s := spellings[i]
		if s.Key == "" {
			levelOf[i] = -1
			continue
		}
		if n := len(l.all); n == 0 || l.all[n-1].Key != s.Key {
			l.all = append(l.all, s)
		} else if last := &l.all[n-1]; s.isWord() && plain(s.Name) != plain(last.Name) {
			last.rows, last.otherCased = last.rows+s.rows, s.Name
		} else if s.isWord() && s.Name != last.Name {
			last.rows, last.otherTyped = last.rows+s.rows, s.Name
		} else {
			last.rows += s.rows
		}
		levelOf[i] = int32(len(l.all) - 1)
		l.present += s.rows
	}
	for row, at := range l.of {
		l.of[row] = levelOf[at]
	}
	return l
}

func newSpelling(text string, number float64, letterCase Case, verbatim bool) level {
	name := tidy(text)
	if math.IsNaN(number) && name != "" && strings.Trim(name, "+-.0123456789") == "" {
		if parsed, err := strconv.ParseFloat(name, 64); err == nil {
			number = parsed
		}
	}
	switch {
	case math.Abs(number) < 1<<53 && verbatim:
		return level{Level: Level{name, name}, number: number}
	case math.Abs(number) < 1<<53: // Longer numbers are IDs that a float64 would confuse.
		return level{Level: Level{table.FormatNumber(number), name}, number: number}
	case letterCase == RespectCase:
		return level{Level: Level{plain(name), name}, number: math.NaN()}
	}
	return level{Level: Level{fold(plain(name)), name}, number: math.NaN()}
}

func (l level) isWord() bool     { return math.IsNaN(l.number) }
func (l level) isFraction() bool { return !l.isWord() && l.number != math.Trunc(l.number) }

func (l *levels) numeric() bool { return !slices.ContainsFunc(l.all, level.isWord) }

// mostlyUnique reports values that name rows rather than sort them into kinds.
func (l *levels) mostlyUnique() bool {
	return len(l.all) == l.present && l.present > 2 || len(l.all) > 10 && 2*len(l.all) >= l.present
}

func (l *levels) export() []Level {
	return lists.Map(l.all, func(l level) Level { return l.Level })
}

// levelsOf returns the levels of column j among the rows that stay.
func (r *reading) levelsOf(j int) *levels {
	if l := r.levels[j]; l != nil && (r.kept == nil || len(l.of) == len(r.kept)) {
		return l
	}
	r.fetchTexts(j)
	r.levels[j] = newLevels(keptOf(r, r.texts[j]), func(i int) float64 { return r.Numbers.Lookup(r.tableRow(i), j) }, r.Case, r.uses[j].Verbatim)
	return r.levels[j]
}

// tableRow returns the place in the table of the i-th row that stays.
func (r *reading) tableRow(i int) int {
	if r.kept == nil {
		return i
	}
	return int(r.kept[i])
}

// checkCase notes the spellings that were merged, or refuses to guess about letter case.
func (r *reading) checkCase(place string, l *levels) error {
	if at := slices.IndexFunc(l.all, func(l level) bool { return l.otherTyped != "" }); at >= 0 {
		r.notef("in %s, %q counts as %q", place, shortened(l.all[at].otherTyped), shortened(l.all[at].Name))
	}
	at := slices.IndexFunc(l.all, func(l level) bool { return l.otherCased != "" })
	if at < 0 || r.Case != GuessCase {
		return nil
	}
	a, b := l.all[at].Name, l.all[at].otherCased
	if !slices.ContainsFunc(l.all, func(l level) bool { return utf8.RuneCountInString(l.Name) > 2 }) {
		return fmt.Errorf("%s has %q and %q, which differ only in letter case; use %s if they are one value, or %s if they are two",
			place, a, b, option.Case.With("ignore"), option.Case.With("respect"))
	}
	r.notef("in %s, values that differ only in letter case, such as %q and %q, count as one; %s tells them apart", place, a, b, option.Case.With("respect"))
	return nil
}
