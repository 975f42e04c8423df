package table

import (
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// markMissing empties the cells that equal one of the user's words for a missing
// value, as text or as a number: -999 stands for -999.0 too.
func (t *Table) markMissing(words []string) {
	if len(words) == 0 {
		return
	}
	var codes []float64
	for _, word := range words {
		if code, ok := anyNumber([]byte(word)); ok {
			codes = append(codes, code)
		}
	}
	written := *t
	t.Numbers = matrix.New(written.Rows(), len(t.Columns)) // The first may be the file's own bytes.
	for at, value := range written.Numbers.Data {
		if t.Numbers.Data[at] = value; slices.Contains(codes, value) {
			t.Numbers.Data[at] = math.NaN()
			t.Columns[at%len(t.Columns)].Missing++
		}
	}
	t.texts = func(columns []int) [][]string {
		texts := written.Texts(columns...)
		for k, j := range columns {
			texts[k] = slices.Clone(texts[k])
			for i, text := range texts[k] {
				if slices.Contains(words, text) || slices.Contains(codes, written.Numbers.At(i, j)) {
					texts[k][i] = ""
				}
			}
		}
		return texts
	}
	worded := lists.Where(t.Columns, func(c Column) bool { return c.Kind != Numeric })
	for k, texts := range t.Texts(worded...) {
		t.describeTexts(worded[k], texts)
	}
}

// describeTexts sets column j's kind, missing cells and stray word from its spelling.
func (t *Table) describeTexts(j int, texts []string) {
	var tally tally
	for i, text := range texts {
		if text == "" {
			tally.missing++
		} else if math.IsNaN(t.Numbers.At(i, j)) {
			tally.addWord(i, text)
		}
	}
	t.Columns[j].Kind = Numeric
	tally.describe(&t.Columns[j], t.Rows())
}
