package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline/task"
	"whichnorm/stages/predict"
	"whichnorm/stages/verdict"
	"whichnorm/study"
)

// export writes the files that the flags ask for.
func (c *comparison) export(run task.Loader) error {
	saveRows := func(path string, load func(task.Loader) (*predictedRows, error)) error {
		if path == "" {
			return nil
		}
		rows, err := load(run)
		if err != nil {
			return err
		}
		format, _ := namedFormat(path)
		return writeOutput(path, func(w io.Writer) error { return rows.write(w, format, len(rows.winners)) })
	}
	return errors.Join(saveRows(c.out, c.newRows), saveRows(c.predictionsPath, c.knownRows), c.saveConfusion(run))
}

// saveConfusion writes a row for each class, and a column for each class predicted.
func (c *comparison) saveConfusion(run task.Loader) error {
	if c.confusionPath == "" {
		return nil
	}
	in := task.NewReader(run)
	labels := c.known.Labels.Read(in)
	outcomes := verdict.Outcomes.Of(c.judged).Read(in)
	if in.Err != nil {
		return in.Err
	}
	classes, cells := labels[0].Classes, outcomes.Confusion(labels[0])
	columns := []string{"class"}
	for _, class := range classes {
		columns = append(columns, "predicted "+class)
	}
	format, _ := namedFormat(c.confusionPath)
	return writeOutput(c.confusionPath, func(w io.Writer) error {
		return render.Stream(w, format, columns, func(yield func([]render.Cell) bool) {
			for class, name := range classes {
				line := slices.Repeat([]render.Cell{render.Real(0)}, len(columns))
				for line[0] = render.Text(name); len(cells) > 0 && int(cells[0].Class) == class; cells = cells[1:] {
					line[1+cells[0].Predicted] = render.Real(cells[0].Rows)
				}
				if !yield(line) {
					return
				}
			}
		})
	})
}

// predictedRows is what the best setting made of each row of a file.
type predictedRows struct {
	rows     intake.Rows
	training dataset.Label
	truth    dataset.Labels // Empty if the file has no label.
	winners  [][]int32
	shares   []float64 // For new rows.
}

func (c *comparison) rowsOf(file *study.Loaded, run task.Loader) (*predictedRows, error) {
	in := task.NewReader(run)
	rows := file.Rows.Read(in)
	truth := file.Labels.Read(in)
	training := c.known.Labels.Read(in)
	if in.Err != nil {
		return nil, in.Err
	}
	return &predictedRows{rows: rows, training: training[0], truth: truth}, nil
}

func (c *comparison) knownRows(run task.Loader) (*predictedRows, error) {
	p, rowsErr := c.rowsOf(c.known, run)
	outcomes, outcomesErr := verdict.Outcomes.Of(c.judged).From(run)
	if err := errors.Join(rowsErr, outcomesErr); err != nil {
		return nil, err
	}
	p.winners = outcomes.Winners(p.training)
	return p, nil
}

func (c *comparison) newRows(run task.Loader) (*predictedRows, error) {
	p, rowsErr := c.rowsOf(c.fresh, run)
	found, foundErr := predict.Predicted.Of(c.predicted).From(run)
	if err := errors.Join(rowsErr, foundErr); err != nil {
		return nil, err
	}
	p.winners, p.shares = found.Winners, found.Shares
	return p, nil
}

// write writes the first n rows. Of classes with equal votes it predicts the
// commonest, and lists the others.
func (p *predictedRows) write(w io.Writer, format render.Format, n int) error {
	columns := []string{"row", "predicted", "tied_with"}
	if p.shares != nil {
		columns = append(columns, "vote_share")
	}
	if len(p.truth) > 0 {
		columns = append(columns, "label", "correct")
	}
	aside := slices.DeleteFunc(slices.Clone(p.rows.Aside), isLabel)
	for _, column := range aside {
		name := column.Name
		for slices.Contains(columns, name) {
			name += "_"
		}
		columns = append(columns, name)
	}
	counts := p.training.Counts()
	return render.Stream(w, format, columns, func(yield func([]render.Cell) bool) {
		var line []render.Cell
		for row, winners := range p.winners[:n] {
			chosen := slices.MaxFunc(winners, func(a, b int32) int { return counts[a] - counts[b] })
			var tied []string
			for _, class := range winners {
				if class != chosen {
					tied = append(tied, p.training.Classes[class])
				}
			}
			line = append(line[:0], render.Int(p.rows.Number(row)), render.Text(p.training.Classes[chosen]), render.Text(strings.Join(tied, "; ")))
			if p.shares != nil {
				line = append(line, render.Real(p.shares[row]))
			}
			for _, truth := range p.truth {
				if class := truth.ClassOf[row]; class >= 0 {
					line = append(line, render.Text(truth.Classes[class]), render.Real(score.Miss{Class: class, Winners: winners}.Credit()))
				} else {
					line = append(line, render.Null(), render.Null())
				}
			}
			for _, column := range aside {
				line = append(line, render.Text(column.Texts[row]))
			}
			if !yield(line) {
				return
			}
		}
	})
}
