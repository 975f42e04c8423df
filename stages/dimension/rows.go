package dimension

import (
	"errors"
	"strconv"

	"whichnorm/internal/analysis/dimension"
	"whichnorm/pipeline/task"
)

type estimator struct {
	name     string
	estimate func() (float64, error)
}

// insertEstimates gives each estimator a value, or the reason why it has none.
// varying is the number of columns that vary.
func insertEstimates(ctx *task.Context, varying int, estimators []estimator) error {
	for _, e := range estimators {
		value, err := 0.0, error(dimension.Undefined("no column varies"))
		if varying > 0 {
			value, err = e.estimate()
		}
		row := estimateRow{Estimator: e.name, Value: new(tenDigits(value))}
		if reason, undefined := errors.AsType[dimension.Undefined](err); undefined {
			row.Value, row.Note = nil, new(string(reason))
		} else if err != nil {
			return err
		} else if value > 1.1*float64(varying)+0.5 { // More than sampling error explains.
			row.Note = new("above the number of columns: an effect of ties, outliers or too few rows")
		}
		task.Insert(ctx, row)
	}
	return nil
}

// tenDigits drops the digits that depend on the order of a sum's terms, and so on
// that of the rows and columns.
func tenDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 9, 64), 64)
	return rounded
}

type estimateRow struct {
	Estimator string   `db:"estimator"`
	Value     *float64 `db:"value"`
	Note      *string  `db:"note"`
}

func (estimateRow) Table() string { return "dimension_estimates" }

type shapeRow struct {
	Rows      int     `db:"n"`
	Varying   int     `db:"d"`
	NextStick float64 `db:"next_stick"`
}

func (shapeRow) Table() string { return "dimension_shapes" }

type distinctRow struct {
	Rows int `db:"n"`
}

func (distinctRow) Table() string { return "dimension_distinct" }

type eigenvalueRow struct {
	Component  int     `db:"component"`
	Eigenvalue float64 `db:"eigenvalue"`
}

func (eigenvalueRow) Table() string { return "dimension_eigenvalues" }

type copiesRow struct {
	Copies      int `db:"copies"`
	Kaiser      int `db:"pca_k"`
	BrokenStick int `db:"pca_bs"`
}

func (copiesRow) Table() string { return "dimension_copies" }
