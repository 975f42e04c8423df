// Package concentration is the stage that measures how alike a set's distances are.
package concentration

import (
	"fmt"

	"whichnorm/internal/analysis/concentration"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Spec measures one matrix under one distance. Those of one matrix run as one pass.
type Spec struct {
	Matrix   task.Input[*matrix.Dense]
	Distance metric.Distance
	// Dimensions lists, rising, the numbers of leading columns to measure. Without
	// it all columns are.
	Dimensions []int `json:",omitempty"`
	// With Order, which numbers the rows by content, at most Sample distinct rows are measured.
	Order  task.Input[*dataset.Units]
	Sample int    `json:",omitempty"`
	Seed   uint64 `json:",omitempty"`
}

// Row is the spread of the distances over the first D columns.
type Row struct {
	D        int      `db:"d"`
	Distance string   `db:"distance"`
	P        *float64 `db:"p"`
	N        int      `db:"n"`
	RC       *float64 `db:"rc"`
	CV       *float64 `db:"cv"`
	Note     *string  `db:"note"`
}

func (Row) Table() string { return "concentration_results" }

func (Spec) Stage() string { return "concentration" }

// FuseKey lets specs that differ only in their distance run together.
func (s Spec) FuseKey() string { return fmt.Sprint(s.Dimensions, s.Sample, s.Seed) }

// Run measures this distance alone.
func (s Spec) Run(ctx *task.Context) error { return s.RunFused([]task.Member{{Spec: s, Context: ctx}}) }

// RunFused measures the distances of all members.
func (s Spec) RunFused(batch []task.Member) error {
	ctx := batch[0].Context
	in := ctx.Reader()
	rows := s.Matrix.Read(in)
	order := s.Order.Read(in)
	if in.Err != nil {
		return in.Err
	}
	if order != nil {
		rows = concentration.Sample(ctx, rows, order.Of, s.Sample, s.Seed)
	}
	dimensions := s.Dimensions
	if len(dimensions) == 0 {
		dimensions = []int{rows.Cols}
	}
	distances := make([]metric.Distance, len(batch))
	for i, member := range batch {
		distances[i] = member.Spec.(Spec).Distance
	}
	spreads, err := concentration.Measure(ctx, rows, distances, dimensions, concentration.Options{Progress: ctx.Progress})
	for i, curve := range spreads {
		results := make([]Row, len(curve))
		for j, spread := range curve {
			results[j] = Row{D: dimensions[j], Distance: distances[i].String(), P: distances[i].Exponent(), N: rows.Rows, RC: spread.RC, CV: spread.CV}
			if spread.Note != "" {
				results[j].Note = &spread.Note
			}
		}
		task.Insert(batch[i].Context, results...)
	}
	return err
}
