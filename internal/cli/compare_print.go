package cli

import (
	"cmp"
	"context"
	"fmt"

	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline/task"
	"whichnorm/sql/answers"
)

// show prints and saves what a finished run found.
func (c *comparison) show(ctx context.Context, run task.Loader) error {
	found, err := readAnswer(ctx, c.app, c.name, answer.ReadCompare)
	if err != nil {
		return err
	}
	if err := cmp.Or(c.export(run), c.printReading(run, c.known, c.fresh)); err != nil {
		return err
	}
	if c.format == render.Terminal {
		return c.printSummary(run, found)
	}
	lines := append(found.Reductions(), found.Verdict())
	if found.Holdout != nil {
		lines = append(lines, found.Holdout.Sentence())
	}
	for _, line := range lines {
		c.notef("%s", line)
	}
	if c.fresh == nil || c.out != "" {
		return c.printScores(ctx)
	}
	rows, err := c.newRows(run)
	if err != nil {
		return err
	}
	return rows.write(c.stdout, c.format, len(rows.winners))
}

func (c *comparison) printSummary(run task.Loader, found answer.Compare) error {
	if err := c.printWith(found.Table(), append(found.Context(), found.Reductions()...), []string{found.Verdict()}); err != nil {
		return err
	}
	if c.fresh != nil {
		if err := c.printNewRows(run, found.Holdout); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(c.stdout, "\n", found.ScikitLearn())
	return err
}

func (c *comparison) printScores(ctx context.Context) error {
	table, err := c.query(ctx, answers.Query("compare-scores"), query.Params{"study": c.name})
	if err != nil {
		return err
	}
	table.Context = []string{"study", "dataset", "task", "ties", "n"}
	return c.print(table)
}

// printNewRows gives the terminal the first of the new rows, and their scores.
func (c *comparison) printNewRows(run task.Loader, scores *answer.Holdout) error {
	const mostShown = 20
	p, err := c.newRows(run)
	if err != nil {
		return err
	}
	if c.out != "" {
		fmt.Fprintf(c.stdout, "\nThe best setting's classes for the new rows are in %s.\n", render.Printable(c.out))
	} else {
		fmt.Fprint(c.stdout, "\nThe best setting's classes for the new rows:\n\n")
		if err := p.write(c.stdout, render.Terminal, min(mostShown, len(p.winners))); err != nil {
			return err
		}
		if len(p.winners) > mostShown {
			fmt.Fprintf(c.stdout, "... and %d more; --out FILE or --format csv gives them all.\n", len(p.winners)-mostShown)
		}
	}
	if scores != nil {
		_, err = fmt.Fprintf(c.stdout, "\n%s\n", scores.Sentence())
	}
	return err
}
