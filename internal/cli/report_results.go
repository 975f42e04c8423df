package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/parallel"
	"whichnorm/sql/reports"
)

// A reportResult is a report that has rows.
type reportResult struct {
	reports.Report
	table *render.Table
}

// runReports runs reports side by side, and returns in their order those with rows.
func (a *app) runReports(ctx context.Context, chosen []reports.Report, params query.Params) ([]reportResult, error) {
	results, errs := make([]reportResult, len(chosen)), make([]error, len(chosen))
	var closers []func() error
	var guard sync.Mutex
	parallel.Workers(ctx, len(chosen), func() func(int) {
		db, err := a.openResults()
		if err != nil {
			return func(i int) { errs[i] = err }
		}
		guard.Lock()
		defer guard.Unlock()
		closers = append(closers, db.Close)
		return func(i int) {
			results[i].Report = chosen[i]
			results[i].table, errs[i] = runReport(ctx, db, chosen[i], params)
		}
	})
	for _, closer := range closers {
		closer() // It has only read.
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(results, func(r reportResult) bool { return len(r.table.Rows) == 0 }), nil
}

// draw returns the report's figure. The error is figure.ErrEmpty if the report has
// none, or no row has the values for it.
func (r reportResult) draw(ctx context.Context, format figure.Format) (image figure.Image, err error) {
	if r.Figure() == "" {
		return image, figure.ErrEmpty
	}
	spec, err := figure.Parse(r.Figure())
	if err == nil {
		image, err = spec.Draw(ctx, r.table, format)
	}
	if err != nil {
		return image, fmt.Errorf("the figure of %s: %w", r.Name, err)
	}
	return image, nil
}
