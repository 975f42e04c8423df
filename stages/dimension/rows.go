package dimension

import (
	"errors"

	"whichnorm/internal/dim"
	"whichnorm/pipeline/task"
)

type estimator struct {
	name     string
	estimate func() (float64, error)
}

// insertEstimates gives each estimator a value, or the reason why it has none.
func insertEstimates(ctx *task.Context, varies bool, estimators []estimator) error {
	for _, e := range estimators {
		value, err := 0.0, error(dim.Undefined("no column varies"))
		if varies {
			value, err = e.estimate()
		}
		row := estimateRow{Estimator: e.name, Value: &value}
		if reason, undefined := errors.AsType[dim.Undefined](err); undefined {
			row.Value, row.Note = nil, new(string(reason))
		} else if err != nil {
			return err
		}
		task.Insert(ctx, row)
	}
	return nil
}

type estimateRow struct {
	Estimator string   `db:"estimator"`
	Value     *float64 `db:"value"`
	Note      *string  `db:"note"`
}

func (estimateRow) Table() string { return "dimension_estimates" }

type shapeRow struct {
	Rows         int      `db:"n"`
	Varying      int      `db:"d"`
	LongestStick *float64 `db:"longest_stick"`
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
