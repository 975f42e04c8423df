// Package hubness is the stage that finds how unevenly one search's rows are chosen as neighbours.
package hubness

import (
	"whichnorm/internal/analysis/concentration/hubness"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// Spec reads one search's lists. Matrix and Groups are those that were searched.
type Spec struct {
	Lists  task.Input[*knn.Lists]
	Matrix task.Input[*matrix.Dense]
	Groups task.Input[dataset.Groups] // Optional.
}

// Row is the hubness under one distance.
type Row struct {
	Distance string   `db:"distance"`
	Skewness *float64 `db:"skewness"`
	Note     *string  `db:"note"`
}

func (Row) Table() string { return "hubness_results" }

func (Spec) Stage() string { return "hubness" }

// Run counts how often each row is a neighbour.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	lists := s.Lists.Read(in)
	searched := s.Matrix.Read(in)
	groups := s.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	skewness, ok, err := hubness.Skewness(ctx, lists, knn.Problem{Rows: searched, Groups: groups}, hubness.K)
	row := Row{Distance: lists.Distance.String(), Skewness: &skewness}
	if !ok {
		row.Skewness, row.Note = nil, new("no hubness, since all rows are neighbours equally often")
	}
	task.Insert(ctx, row)
	return err
}
