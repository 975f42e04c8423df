package concentration

import (
	"whichnorm/internal/analysis/concentration"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// Hubness finds how unevenly one search's rows are chosen as neighbours.
// Matrix and Groups are those that were searched.
type Hubness struct {
	Lists  task.Input[*knn.Lists]
	Matrix task.Input[*matrix.Dense]
	Groups task.Input[dataset.Groups] // Optional.
}

// hubnessRow is the hubness under one distance.
type hubnessRow struct {
	Distance string   `db:"distance"`
	Skewness *float64 `db:"skewness"`
	Note     *string  `db:"note"`
}

func (hubnessRow) Table() string { return "hubness_results" }

func (Hubness) Stage() string { return "hubness" }

// Run counts how often each row is a neighbour.
func (s Hubness) Run(ctx *task.Context) error {
	in := ctx.Reader()
	lists := s.Lists.Read(in)
	searched := s.Matrix.Read(in)
	groups := s.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	skewness, ok, err := concentration.Hubness(ctx, lists, knn.Problem{Rows: searched, Groups: groups}, concentration.HubnessK)
	row := hubnessRow{Distance: lists.Distance.String(), Skewness: &skewness}
	if !ok {
		row.Skewness, row.Note = nil, new("no hubness, since all rows are neighbours equally often")
	}
	task.Insert(ctx, row)
	return err
}
