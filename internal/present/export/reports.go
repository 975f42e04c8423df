package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
	"whichnorm/internal/sys/parallel"
)

// Saved tells of one report's figure.
type Saved struct {
	Drawn   bool
	Spelled []string // The files whose font lacks some characters: see figure.Image.
}

// Reports writes each result into a folder, in every format of a table and of a figure.
func Reports(ctx context.Context, results []report.Result, folder string) ([]Saved, error) {
	saved, errs := make([]Saved, len(results)), make([]error, len(results))
	parallel.For(ctx, len(results), func(i int) {
		stem := filepath.Join(folder, results[i].Name)
		if errs[i] = saveTable(results[i].Table, stem); errs[i] == nil {
			saved[i], errs[i] = saveFigure(ctx, results[i], stem)
		}
	})
	return saved, cmp.Or(errs...)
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
func saveFigure(ctx context.Context, result report.Result, stem string) (saved Saved, err error) {
	svg, err := result.Draw(ctx, figure.SVG)
	if errors.Is(err, figure.ErrEmpty) {
		return saved, nil
	} else if err != nil {
		return saved, err
	}
	saved.Drawn = true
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
		return saved, nil
	}
	for _, format := range costly {
		image, err := result.Draw(ctx, format)
		if err == nil {
			err = os.WriteFile(stem+string(format), image.Bytes, 0o666)
		}
		if err != nil {
			return saved, err
		}
		if image.Spelled {
			saved.Spelled = append(saved.Spelled, stem+string(format))
		}
	}
	return saved, os.WriteFile(svgPath, svg.Bytes, 0o666)
}
