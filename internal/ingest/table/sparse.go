package table

import (
	"fmt"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
)

// sparseTable takes over the cells of a sparse file. They stay sparse if the caller takes
// that, and if that saves much.
func sparseTable(names []string, numbers *matrix.Dense, fileSize int, options Options) (t *Table, err error) {
	tooLarge := limits.CheckSparse(numbers.Rows, numbers.Cols, fileSize)
	switch {
	case options.takesSparse() && (tooLarge != nil || matrix.SuitsSparse(numbers.Rows, numbers.Cols, len(numbers.Data))):
	case tooLarge != nil:
		return nil, needsDense(tooLarge)
	default:
		numbers = numbers.WrittenOut()
	}
	if t, err = numericTable(names, numbers); err == nil {
		t.markMissing(options.Missing)
	}
	return t, err
}

// takesSparse is false where a word for a missing value is given, since that may be 0.
func (o Options) takesSparse() bool { return o.KeepSparse && len(o.Missing) == 0 }

func needsDense(tooLarge error) error {
	return fmt.Errorf("only neighbors, compare and predict keep rows sparse, and only without a list of missing values; %w", tooLarge)
}

// takeColumns gives some columns of a table of numbers, at rising places, the descriptions
// and texts of the columns of another.
func (t *Table) takeColumns(places []int, other *Table) {
	for at, j := range places {
		t.Columns[j] = other.Columns[at]
	}
	numbers := t.Numbers
	t.texts = func(columns []int) [][]string {
		return lists.Map(columns, func(j int) []string {
			if at, found := slices.BinarySearch(places, j); found {
				return other.Texts(at)[0]
			}
			return formatColumn(numbers, j)
		})
	}
}
