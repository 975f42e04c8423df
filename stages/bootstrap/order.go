package bootstrap

import (
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Units holds a data set's rows or groups in their canonical order.
var Units = task.NewPort[*bootstrap.Units]("units")

// Order finds the canonical order, once for each data set. Features are the
// unscaled ones, so that every scaling and distance meets the same resamples.
type Order struct {
	Features task.Input[*matrix.Dense]
	Labels   task.Input[dataset.Labels]
	Groups   task.Input[dataset.Groups] // Optional.
}

func (Order) Stage() string { return "order" }

func (o Order) Run(ctx *task.Context) error {
	in := ctx.Reader()
	features := o.Features.Read(in)
	labels := o.Labels.Read(in)
	groups := o.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	Units.Put(ctx, bootstrap.Order(ctx, features, labels, groups))
	return nil
}
