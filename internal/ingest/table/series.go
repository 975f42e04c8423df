package table

import (
	"slices"
	"strings"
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
