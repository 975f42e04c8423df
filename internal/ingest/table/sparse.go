package table

import (
	"fmt"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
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
