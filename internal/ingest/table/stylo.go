package table

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// ClassesOfNames returns each name up to its first underscore, which is how
// stylometrists mark a text's author: "Austen_Emma" is of class "Austen".
func ClassesOfNames(names []string) []string {
	classes := make([]string, len(names))
	for i, name := range names {
		classes[i], _, _ = strings.Cut(name, "_")
	}
	return classes
}

// withTextsAsRows turns stylo's table of frequencies, which has a row for each
// word, and marks any table of numbers whose rows are named like stylo's texts.
func withTextsAsRows(t *Table) *Table {
	if t.RowNames == nil || slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Kind != Numeric }) {
		return t
	}
	names := t.ColumnNames()
	if !namesTexts(names) || !listsWordsByFrequency(t) {
		t.ClassInRowNames = namesTexts(t.RowNames) && countDistinct(ClassesOfNames(t.RowNames)) > 1
		return t
	}
	numbers := matrix.New(len(names), t.Rows())
	for i := range t.Rows() {
		for j, value := range t.Numbers.Row(i) {
			numbers.Row(j)[i] = value
		}
	}
	return &Table{
		Columns: namedColumns(t.RowNames, t.Rows()), Numbers: numbers, RowNames: names, HasHeader: true, ClassInRowNames: true,
		Notes: append(t.Notes, "read as stylo's table of frequencies: the file's columns are texts, and become the rows"),
	}
}

func namesTexts(names []string) bool {
	return 4*lists.Count(names, func(name string) bool { return strings.Index(name, "_") > 0 }) >= 3*len(names)
}

// listsWordsByFrequency tells stylo's rows from those of any other table that R
// wrote: they are words, and their frequencies fall.
func listsWordsByFrequency(t *Table) bool {
	n := t.Rows()
	words := lists.Count(t.RowNames, func(name string) bool {
		return !strings.ContainsFunc(name, func(r rune) bool { return r == '_' || unicode.IsDigit(r) })
	})
	if n < 2 || 4*words < 3*n || slices.ContainsFunc(t.Numbers.Data, func(value float64) bool { return !(value >= 0) }) {
		return false
	}
	sums, falls := make([]float64, n), 0
	for i := range sums {
		if sums[i] = floats.Sum(t.Numbers.Row(i)); i > 0 && sums[i] <= sums[i-1] {
			falls++
		}
	}
	return 10*falls >= 9*(n-1) || n >= 10 && 10*falls > 5*n && floats.Sum(sums[:n/2]) > 2*floats.Sum(sums[n/2:])
}
