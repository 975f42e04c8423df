package intake

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"whichnorm/internal/table"
)

// An idHint is what a column's name says about its being an ID.
type idHint uint8

const (
	noHint     idHint = iota
	serialHint        // Such as "case number": an ID if its values look like one.
	personHint        // Such as "patient": an ID that may repeat.
	plainID           // Such as "sample_id".
)

var (
	personWords = []string{"patient", "subject", "participant", "respondent", "speaker", "person", "user", "customer", "student", "passenger"}
	serialWords = []string{
		"row", "index", "idx", "no", "nr", "num", "number", "code", "key", "serial", "sample", "case", "record", "obs",
		"observation", "instance", "specimen", "hospital", "account", "accession",
	}
)

func isPerson(word string) bool { return slices.Contains(personWords, strings.TrimSuffix(word, "id")) }

func hintOf(name string) idHint {
	words := wordsOf(name)
	if name == "#" || name == "№" {
		return serialHint
	} else if len(words) == 0 {
		return noHint
	}
	if words[0] == "unnamed" && words[min(1, len(words)-1)] == "0" { // The index that pandas saved.
		return plainID
	}
	for _, word := range []string{words[0], words[len(words)-1]} {
		switch word {
		case "id", "uid", "uuid", "guid", "identifier", "rowid", "rownames", "rowname", "rownum", "rownumber":
			return plainID
		}
	}
	hint := serialHint
	for i, word := range words {
		stem, isID := strings.CutSuffix(word, "id")
		switch {
		case i == 0 && isPerson(word): // Further on it is counted, as in "num passenger".
			hint = personHint
		case len(words) > 1 && (word == "s" || word == "sl" || word == "sr"): // As in "S.No".
		case !slices.Contains(serialWords, stem):
			return noHint
		}
		if isID {
			hint = plainID
		}
	}
	return hint
}

// wordsOf splits names such as sample_id, SampleID and "Sample id" alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, c := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(c) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// findIDs sets aside the columns that name or number the rows.
func (r *reading) findIDs() error {
	if r.Bare || r.Sparse || r.ClassInRowNames && len(r.Columns) > r.Table.Rows() {
		return nil
	}
	for j := range r.uses {
		if use := &r.uses[j]; use.Role == "" && j != r.Table.Label-1 && use.Missing < r.Table.Rows() {
			use.Role = r.idRole(j)
		}
	}
	return nil
}

// fewestSerials is how many values it takes to tell serial numbers from chance.
const fewestSerials = 10

func (r *reading) idRole(j int) Role {
	hint := noHint
	if r.HasHeader {
		hint = hintOf(r.uses[j].Name)
	}
	if r.Columns[j].Kind != table.Numeric {
		if hint == noHint {
			return ""
		}
		l := r.levelsOf(j)
		if !slices.ContainsFunc(l.all, level.isFraction) && (hint == plainID || hint == personHint && len(l.all) >= fewestSerials || l.mostlyUnique()) {
			r.recordRepeats(j, len(l.all), l.present)
			return ID
		}
		return ""
	}
	values := r.sortedWholeNumbers(j, hint)
	if len(values) == 0 {
		return ""
	}
	n := len(values)
	values = slices.Compact(values)
	first, count := values[0], len(values)
	filled := float64(count) / (values[count-1] - first + 1) // The share of its range that it takes.
	unique := count >= fewestSerials && 10*count >= 9*n
	// In a table of word counts, "no" and "case" are measurements.
	named := hint != noHint && len(r.Columns) <= n
	switch {
	case hint == plainID, named && hint == personHint && count >= fewestSerials,
		named && unique && (filled >= 0.25 || first >= 10000 || count == n && n >= 50):
		r.recordRepeats(j, count, n)
		return ID
	case filled == 1 && (first == 0 || first == 1) && named && (count == n || count >= fewestSerials && n%count == 0):
		return RowNumber
	case hint == noHint && r.HasHeader && measures(r.uses[j].Name):
		return ""
	// Draws from a range rarely fill it without repeating.
	case unique && (first == 0 || first == 1) && (filled == 1 && count == n || filled >= 0.9 && n >= 50), unique && filled == 1 && n >= 50:
		return RowNumber
	case unique && !r.HasHeader && first >= 1000 && bunched(values):
		return ID
	case unique && !r.HasHeader && first >= 10000:
		r.notef("%s holds long whole numbers that nearly all differ; if it is an ID, leave it out with --drop %s", r.uses[j].place(), r.uses[j].argument())
	}
	return ""
}

// measures reports the name of a quantity that a design may step through one by one.
func measures(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains([]string{"year", "age", "dose", "depth", "temperature", "temp", "length", "height", "weight", "size", "count", "score"}, word)
	})
}

// sortedWholeNumbers returns nil for a column that cannot be an ID. Most
// measurements show that in their first rows.
func (r *reading) sortedWholeNumbers(j int, hint idHint) []float64 {
	rows := r.Table.Rows()
	if hint == noHint && (r.uses[j].Missing > 0 || rows < fewestSerials) {
		return nil
	}
	var values []float64
	low, high := math.Inf(1), math.Inf(-1)
	for i := range rows {
		v := r.Numbers.At(i, j)
		if math.IsNaN(v) {
			continue
		}
		if v != math.Trunc(v) || v < 0 && hint != plainID {
			return nil
		}
		values, low, high = append(values, v), min(low, v), max(high, v)
		repeats := float64(len(values))-(high-low+1) > float64(rows)/10
		tooWide := high-low > 1.2*float64(rows) && (r.HasHeader || low < 1000)
		if hint == noHint && (repeats || tooWide) {
			return nil
		}
	}
	slices.Sort(values)
	return values
}

// bunched reports serial numbers of several lengths: tight runs that lie far apart.
// On a log scale a measurement takes about a third of its range at its typical
// spacing, and such numbers a hundredth.
func bunched(sorted []float64) bool {
	n := len(sorted)
	span := math.Log(sorted[n-1-n/20] / sorted[n/20])
	gaps := make([]float64, n-1)
	for i := range gaps {
		gaps[i] = math.Log(sorted[i+1] / sorted[i])
	}
	slices.Sort(gaps)
	return n >= 50 && span > math.Log(5) && gaps[n/2]*float64(n) < span/20
}

// recordRepeats remembers an ID that stands for several rows.
func (r *reading) recordRepeats(j, different, present int) {
	if different >= fewestSerials && different < present {
		r.repeatingIDs = append(r.repeatingIDs, j)
	}
}
