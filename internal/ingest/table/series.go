package table

import (
	"slices"
	"strings"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// A Series is one column of a data frame. It has Numbers, with NaN for a missing cell, or Texts.
type Series struct {
	Name    string
	Numbers []float64
	Texts   []string
	// Categories says that the texts are declared values. Otherwise they are read as the
	// cells of a CSV file are, so "?" is missing and "1.5" is a number.
	Categories bool
}

// FromSeries makes a table of columns that each have the given number of rows.
func FromSeries(series []Series, rows int) (*Table, error) {
	names, columns := make([]string, len(series)), make([]typedColumn, len(series))
	for j, s := range series {
		names[j], columns[j] = s.Name, typedColumn{numbers: s.Numbers, texts: slices.Clone(s.Texts)}
	}
	t, err := typedTable(names, columns, rows, Options{AsWritten: true})
	if err != nil {
		return nil, err
	}
	for j, s := range series {
		if s.Texts == nil || s.Categories {
			continue
		}
		texts := columns[j].texts
		for i, text := range texts {
			if texts[i] = strings.TrimSpace(text); isMissing([]byte(texts[i])) {
				texts[i] = ""
			} else if value, ok := parseNumber([]byte(texts[i]), '.'); ok {
				t.Numbers.Row(i)[j] = value
			}
		}
		t.describeTexts(j, texts)
	}
	t.readSpeltNumbers(nil, '.')
	t.markTimes(nil)
	return t, nil
}

// FromSparse is FromSeries for a table whose first columns are the rows of a sparse matrix.
// Of their series it reads only the names.
func FromSparse(columns *matrix.Dense, series []Series) (*Table, error) {
	first, others := columns.Rows, &Table{}
	if len(series) > first {
		var err error
		if others, err = FromSeries(series[first:], columns.Cols); err != nil {
			return nil, err
		}
	}
	for j := range others.Columns {
		for i, value := range others.Numbers.Column(j) {
			columns.Append(int32(i), value)
		}
		columns.EndRow()
	}
	const cellBytes = 12 // A value and its index.
	names := lists.Map(series, func(s Series) string { return s.Name })
	t, err := sparseTable(names, columns.Transposed(), cellBytes*len(columns.Data), Options{KeepSparse: true})
	if err == nil {
		t.takeColumns(indices.Below[int](len(series))[first:], others)
	}
	return t, err
}
