package table

import (
	"context"
	"math"
	"strconv"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/parallel"
)

// A typedColumn comes from a binary format that declares its type. It has numbers
// or texts; one with both is numeric, and spells truth values or long integers.
type typedColumn struct {
	numbers []float64
	texts   []string
	skip    int // How many numbers of other columns lie between two rows.
}

// typedTable makes a table from columns that each have the given number of rows.
func typedTable(names []string, columns []typedColumn, rows int, options Options) (*Table, error) {
	if err := limits.CheckShape(rows, len(columns)); err != nil {
		return nil, err
	}
	numbers := matrix.New(rows, len(columns))
	parallel.Ranges(context.Background(), rows, 256, func(from, to int) {
		for j, column := range columns {
			for i := from; i < to; i++ {
				if column.numbers == nil {
					numbers.Data[i*len(columns)+j] = math.NaN()
				} else {
					numbers.Data[i*len(columns)+j] = column.numbers[i*(1+column.skip)]
				}
			}
		}
	})
	t, err := numericTable(names, numbers)
	if err != nil {
		return nil, err
	}
	spelt := make([][]string, len(columns))
	for j, column := range columns {
		if spelt[j] = column.texts; column.numbers == nil {
			t.describeTexts(j, column.texts)
		}
	}
	t.texts = func(wanted []int) [][]string {
		return lists.Map(wanted, func(j int) []string {
			if spelt[j] != nil {
				return spelt[j]
			}
			return formatColumn(numbers, j)
		})
	}
	if t.markMissing(options.Missing); !options.AsWritten {
		t.markTimes(nil)
	}
	return t, nil
}

// numericTable takes over a matrix. An infinite cell counts as a stray word, as
// it does in a text file.
func numericTable(names []string, numbers *matrix.Dense) (*Table, error) {
	if numbers.Rows == 0 || numbers.Cols == 0 {
		return nil, errNoRows
	}
	t := &Table{Columns: namedColumns(names, numbers.Cols), Numbers: numbers, HasHeader: names != nil}
	if numbers.FirstNonFinite(context.Background()) < 0 {
		return t, nil
	}
	tallies := make([]tally, numbers.Cols)
	for at, value := range numbers.Data {
		if value-value == 0 {
			continue
		}
		i, j := numbers.Place(at)
		if tally := &tallies[j]; math.IsNaN(value) {
			tally.missing++
		} else {
			tally.addWord(i, FormatNumber(value))
		}
		numbers.Data[at] = math.NaN() // One NaN for all, since digests see their bits.
	}
	for j, tally := range tallies {
		if tally.describe(&t.Columns[j], numbers.Rows); tally.words > 0 {
			t.Columns[j].Kind = MostlyNumeric
		}
	}
	return t, nil
}

func truthTexts(numbers []float64) []string {
	return spell(numbers, func(value float64) string { return strconv.FormatBool(value != 0) })
}

// spell formats numbers, and leaves the missing ones empty.
func spell(numbers []float64, format func(float64) string) []string {
	texts := make([]string, len(numbers))
	for i, value := range numbers {
		if !math.IsNaN(value) {
			texts[i] = format(value)
		}
	}
	return texts
}
