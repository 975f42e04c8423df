package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/parallel"
	"whichnorm/sql/reports"
)

// saveReports writes the reports that have rows into a folder, and lists them.
func (a *app) saveReports(ctx context.Context, chosen []reports.Report, params query.Params, folder string) error {
	results, err := a.runReports(ctx, chosen, params)
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New(a.db + ": no report has rows, so nothing was written; run a study first, or check --param")
	}
	errs, drawn := make([]error, len(results)), make([]bool, len(results))
	parallel.For(ctx, len(results), func(i int) {
		stem := filepath.Join(folder, results[i].Name)
		if errs[i] = saveTable(results[i].table, stem); errs[i] == nil {
			drawn[i], errs[i] = a.saveFigure(ctx, results[i], stem)
		}
	})
	err = cmp.Or(errs...)
	if _, unwritable := errors.AsType[*fs.PathError](err); unwritable {
		return fmt.Errorf("%w; choose another folder with --out", err)
	} else if err != nil {
		return err
	}
	saved := render.NewTable("report", "rows", "figure")
	for i, result := range results {
		saved.Add(render.Text(result.Name), render.Int(len(result.table.Rows)), yesOrBlank(drawn[i]))
	}
	return a.print(saved)
}

func saveTable(table *render.Table, stem string) error {
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return err
	}
	for _, format := range []render.Format{render.CSV, render.Markdown, render.LaTeX} {
		var text bytes.Buffer
		table.Write(&text, format) // A buffer takes everything.
		path := stem + format.Extension()
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text.Bytes()) {
			continue // It keeps its date, so a document that includes it is not rebuilt.
		}
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// saveFigure writes a figure in all formats. The SVG is cheap and is written last, so
// if it has not changed, a PDF or PNG that is no newer is up to date.
func (a *app) saveFigure(ctx context.Context, result reportResult, stem string) (drawn bool, err error) {
	svg, err := result.draw(ctx, figure.SVG)
	if errors.Is(err, figure.ErrEmpty) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	svgPath := stem + string(figure.SVG)
	old, _ := os.ReadFile(svgPath)
	stamp, err := os.Stat(svgPath)
	current := err == nil && bytes.Equal(old, svg.Bytes)
	costly := []figure.Format{figure.PDF, figure.PNG}
	for _, format := range costly {
		info, err := os.Stat(stem + string(format))
		current = current && err == nil && !info.ModTime().After(stamp.ModTime())
	}
	if current {
		return true, nil
	}
	for _, format := range costly {
		image, err := result.draw(ctx, format)
		if err == nil {
			err = os.WriteFile(stem+string(format), image.Bytes, 0o666)
		}
		if err != nil {
			return false, err
		}
		a.noteSpelling(image, stem+string(format))
	}
	return true, os.WriteFile(svgPath, svg.Bytes, 0o666)
}
