// Package compare holds the stages of a comparison of settings. Each is one step of
// internal/analysis/compare, cached.
package compare

import (
	"cmp"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Table is the parts of a dataset.Table. Widths, Groups and Origin are optional.
type Table struct {
	Features task.Input[*matrix.Dense]
	Widths   task.Input[[]int]
	Labels   task.Input[dataset.Labels]
	Groups   task.Input[dataset.Groups]
	Origin   task.Input[dataset.Origin]
}

// Read leaves any error in the reader.
func (t Table) Read(in *task.Reader) dataset.Table {
	return dataset.Table{Features: t.Features.Read(in), Widths: t.Widths.Read(in), Labels: t.Labels.Read(in), Groups: t.Groups.Read(in), Origin: t.Origin.Read(in)}
}

var (
	features = task.NewPort[*matrix.Dense]("features")
	widths   = task.NewPort[[]int]("widths")
	labels   = task.NewPort[dataset.Labels]("labels")
	origin   = task.NewPort[dataset.Origin]("origin")
	// Groups is also the output of Check, unchanged, so that a search waits for the check.
	Groups = task.NewPort[dataset.Groups]("groups")
	// Units is the output of Order.
	Units = task.NewPort[*dataset.Units]("units")
)

// Check refuses a table on which no settings can be compared.
type Check struct {
	Labels task.Input[dataset.Labels]
	Groups task.Input[dataset.Groups]
	K      int // The largest that must fit.
	// Features, which is optional, must suit each of the Distances.
	Features  task.Input[*matrix.Dense]
	Distances []metric.Distance
}

func (Check) Stage() string { return "check" }

func (s Check) Run(ctx *task.Context) error {
	in := ctx.Reader()
	labels, groups, cells := s.Labels.Read(in), s.Groups.Read(in), s.Features.Read(in)
	if in.Err != nil {
		return in.Err
	}
	Groups.Put(ctx, groups)
	return cmp.Or(score.Check(labels, groups, s.K), metric.CheckCells(cells, s.Distances...))
}

// Arrange puts rows and columns in an order of their own: see dataset.Arrange.
type Arrange struct {
	Table
	Seed uint64
}

// Arranged returns the output of an Arrange task.
func Arranged(p task.Producer) Table {
	return Table{features.Of(p), widths.Of(p), labels.Of(p), Groups.Of(p), origin.Of(p)}
}

func (Arrange) Stage() string { return "arrange" }

func (s Arrange) Run(ctx *task.Context) error {
	in := ctx.Reader()
	t := s.Read(in)
	if in.Err != nil {
		return in.Err
	}
	t = dataset.Arrange(ctx, t, s.Seed)
	features.Derive(ctx, t.Features, 8*int64(len(t.Features.Data)))
	origin.Derive(ctx, t.Origin, 4*int64(len(t.Origin.Rows)))
	widths.Put(ctx, t.Widths)
	labels.Put(ctx, t.Labels)
	Groups.Put(ctx, t.Groups)
	return nil
}

// Order numbers the units of the scored rows. The table is unscaled, so that every
// scaling and distance meets the same resamples.
type Order struct {
	Table
	Rows int
}

func (Order) Stage() string { return "order" }

func (s Order) Run(ctx *task.Context) error {
	in := ctx.Reader()
	if t := s.Read(in); in.Err == nil {
		Units.Put(ctx, compare.UnitsOf(ctx, t, s.Rows))
	}
	return in.Err
}
