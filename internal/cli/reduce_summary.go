package cli

import (
	"fmt"
	"slices"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/sql/reports"
)

// The most rows of a report, and letters of a cell, that a summary shows.
const (
	summaryRows    = 15
	summaryLetters = 70
)

// detailReport names the report that tells most about a method's result.
func detailReport(method reduce.Method) string {
	switch method {
	case reduce.PCA:
		return "reduction-components"
	case reduce.Loadings, reduce.Factors, reduce.Cluster, reduce.ClusterSpearman:
		return "reduction-groups"
	case reduce.Forward, reduce.Backward, reduce.Exhaustive:
		return "reduction-selection"
	case reduce.Pareto:
		return "reduction-pareto"
	case reduce.Degree:
		return "reduction-degrees"
	}
	return "reduction-mds"
}

// printSummary shows the start of the reports on this call's result.
func (c *reduceCall) printSummary() error {
	db, err := c.openResults()
	if err != nil {
		return err
	}
	defer db.Close()
	for _, name := range []string{"reduction-summary", detailReport(c.options.Method)} {
		report, _ := reports.Find(name)
		table, err := runReport(c.command.Context(), db, report, query.Params{"study": runName(c.command, c.file)})
		if err != nil {
			return err
		}
		total := len(table.Rows)
		if total == 0 {
			continue
		}
		if err := c.print(brief(table)); err != nil {
			return err
		}
		if total > summaryRows {
			fmt.Fprintf(c.stdout, "... and %d more; `whichnorm report %s` has them all\n", total-summaryRows, name)
		}
		fmt.Fprintln(c.stdout)
	}
	if c.out == "" {
		c.notef("--out FILE or --format csv gives the reduced rows")
	} else {
		c.notef("wrote %s", c.out)
	}
	return nil
}

// brief returns a report's first rows, less the columns that are empty or only name the call.
func brief(full *render.Table) *render.Table {
	rows := full.Rows[:min(len(full.Rows), summaryRows)]
	short := &render.Table{Title: full.Title, Rows: make([][]render.Cell, len(rows))}
	for j, name := range full.Columns {
		filled := slices.ContainsFunc(rows, func(row []render.Cell) bool { return row[j] != render.Null() })
		if !filled || slices.Contains([]string{"study", "dataset", "variant", "scaling"}, name) {
			continue
		}
		short.Columns = append(short.Columns, name)
		for i, row := range rows {
			cell := row[j]
			if letters := []rune(cell.String()); len(letters) > summaryLetters {
				cell = render.Text(string(letters[:summaryLetters-3]) + "...")
			}
			short.Rows[i] = append(short.Rows[i], cell)
		}
	}
	return short
}
