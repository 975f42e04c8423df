package dimension

import (
	"whichnorm/internal/analysis/dimension"
	"whichnorm/pipeline/task"
)

func insertEstimates(ctx *task.Context, estimates []dimension.Estimate) {
	for _, estimate := range estimates {
		task.Insert(ctx, estimateRow(estimate))
	}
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
