package bootstrap

import (
	"errors"

	"whichnorm/internal/bootstrap"
	"whichnorm/internal/dataset"
	"whichnorm/internal/matrix"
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

// Stage names the stage.
func (Order) Stage() string { return "order" }

// Run numbers the units.
func (o Order) Run(ctx *task.Context) error {
	features, featuresErr := o.Features.Load(ctx)
	labels, labelsErr := o.Labels.Load(ctx)
	groups, groupsErr := o.Groups.Load(ctx)
	if err := errors.Join(featuresErr, labelsErr, groupsErr); err != nil {
		return err
	}
	Units.Put(ctx, bootstrap.Order(features, labels, groups))
	return nil
}
