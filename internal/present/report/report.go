// Package report runs reports on stored results, and draws their figures.
package report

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
	"whichnorm/sql/answers"
	"whichnorm/sql/reports"
)

// Result is a report with its rows.
type Result struct {
	reports.Report
	Table *render.Table
}

// Named returns built-in reports.
func Named(names ...string) []reports.Report {
	found := make([]reports.Report, len(names))
	for i, name := range names {
		found[i], _ = reports.Find(name)
	}
	return found
}

// Run gives a report those of the parameters that it has, and its title.
func Run(ctx context.Context, db *query.DB, report reports.Report, params query.Params) (*render.Table, error) {
	table, err := db.Query(ctx, report.SQL, params.For(report.SQL))
	if err != nil {
		return nil, fmt.Errorf("report %s: %w", report.Name, err)
	}
	if summary := report.Summary(); summary != "" {
		table.Title = report.Name + ": " + summary
	}
	if builtIn, _ := reports.Find(report.Name); builtIn == report {
		table.Context = []string{"others", "tasks", "k", "ties", "study"}
	}
	return table, nil
}

// All runs reports side by side, and returns in their order those with rows.
func All(ctx context.Context, source query.Source, chosen []reports.Report, params query.Params) ([]Result, error) {
	return each(ctx, source, chosen, func(db *query.DB, r *Result) (err error) {
		r.Table, err = Run(ctx, db, r.Report, params)
		return err
	})
}

// OfStudy is All for one study. A report that has no rows at its own k gets the study's
// largest, if anyK allows, and then has that k written into its SQL.
func OfStudy(ctx context.Context, source query.Source, study string, chosen []reports.Report, anyK func(reports.Report) bool) ([]Result, error) {
	return each(ctx, source, chosen, func(db *query.DB, r *Result) (err error) {
		params := query.Params{"study": study}
		if r.Table, err = Run(ctx, db, r.Report, params); err != nil || len(r.Table.Rows) > 0 || !anyK(r.Report) {
			return err
		}
		largest, err := db.Query(ctx, answers.Query("largest-k"), params)
		if err != nil {
			return err
		}
		params["k"] = largest.Rows[0][0].String()
		r.Table, err = Run(ctx, db, r.Report, params)
		r.SQL = query.Substitute(r.SQL, "k", params["k"])
		return err
	})
}

// each gives every worker a connection of its own.
func each(ctx context.Context, source query.Source, chosen []reports.Report, fill func(*query.DB, *Result) error) ([]Result, error) {
	results, errs := make([]Result, len(chosen)), make([]error, len(chosen))
	var closers []func() error
	var guard sync.Mutex
	parallel.Workers(ctx, len(chosen), func() func(int) {
		db, err := source.Open()
		if err != nil {
			return func(i int) { errs[i] = err }
		}
		guard.Lock()
		defer guard.Unlock()
		closers = append(closers, db.Close)
		return func(i int) {
			results[i].Report = chosen[i]
			errs[i] = fill(db, &results[i])
		}
	})
	for _, closer := range closers {
		closer() // It has only read.
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(results, func(r Result) bool { return len(r.Table.Rows) == 0 }), nil
}

// Draw returns the report's figure. The error is figure.ErrEmpty if the report has
// none, or no row has the values for it.
func (r Result) Draw(ctx context.Context, format figure.Format) (figure.Image, error) {
	return withFigure(r, func(spec *figure.Spec) (figure.Image, error) { return spec.Draw(ctx, r.Table, format) })
}

// DrawPieces is Draw for a web page.
func (r Result) DrawPieces(ctx context.Context) (figure.Pieces, error) {
	return withFigure(r, func(spec *figure.Spec) (figure.Pieces, error) { return spec.DrawPieces(ctx, r.Table) })
}

func withFigure[T any](r Result, draw func(*figure.Spec) (T, error)) (drawn T, err error) {
	if r.Figure() == "" {
		return drawn, figure.ErrEmpty
	}
	spec, err := figure.Parse(r.Figure())
	if err == nil {
		drawn, err = draw(spec)
	}
	if err != nil {
		return drawn, fmt.Errorf("the figure of %s: %w", r.Name, err)
	}
	return drawn, nil
}
