package reduce

import (
	"errors"
	"fmt"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

// Response is what the columns should predict: numbers if there are any, and
// otherwise a label. It has one entry for each row, or none.
type Response struct {
	Label   dataset.Label
	Numbers []float64
}

// maxIndicatorCells bounds rows times classes.
const maxIndicatorCells = 200_000_000

// Targets returns the numbers, or a column of 0 and 1 for each class. Of two
// classes only the first gets one, since both have the same R².
func (r Response) Targets() (*matrix.Dense, error) {
	rows, classes := len(r.Label.ClassOf), len(r.Label.Classes)
	switch {
	case r.Numbers != nil:
		return &matrix.Dense{Rows: len(r.Numbers), Cols: 1, Data: r.Numbers}, nil
	case classes == 0:
		return nil, errors.New("the method needs a label, and the data has none")
	case rows*classes > maxIndicatorCells:
		return nil, fmt.Errorf("%d rows times %d classes are past the limit of %d; merge some classes, or use the method pareto", rows, classes, maxIndicatorCells)
	case classes == 2:
		classes = 1
	}
	indicators := matrix.New(rows, classes)
	for i, class := range r.Label.ClassOf {
		if int(class) < classes {
			indicators.Row(i)[class] = 1
		}
	}
	return indicators, nil
}
