package answer

import (
	"context"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
)

// Reduce says how much of a table fewer columns keep. A measure that the method lacks is nil.
type Reduce struct {
	Method                 reduce.Method
	D, Dims                int // The columns before and after.
	Explained, Stress1, R2 *float64
	Target                 *string
	Summaries              []Summary // For the command to print.
}

// Summary is the start of a report.
type Summary struct {
	Report string
	Table  *render.Table
	More   int // The rows that are left out.
}

func ReadReduce(ctx context.Context, run Run) (Reduce, error) {
	r := &reader{Run: run, ctx: ctx}
	found := one[Reduce](r, "reduce")
	if r.err != nil || run.Format == nil {
		return found, r.err
	}
	for _, chosen := range report.Named("reduction-summary", detailReport(found.Method)) {
		table, err := report.Run(ctx, run.DB, chosen, query.Params{"study": run.Study})
		if err != nil {
			return found, err
		}
		if len(table.Rows) > 0 {
			found.Summaries = append(found.Summaries, Summary{chosen.Name, brief(table), max(0, len(table.Rows)-summaryRows)})
		}
	}
	return found, nil
}

// Sentences starts with what the method did.
func (r Reduce) Sentences() []string {
	did := fmt.Sprintf("The method %s turns %s columns into %s", r.Method, count(r.D), count(r.Dims))
	if r.Explained != nil {
		did += fmt.Sprintf(", with %.1f%% of the variance", 100**r.Explained)
	}
	if r.Stress1 != nil {
		did += fmt.Sprintf(", with a stress of %.3f, where 0 keeps every distance", *r.Stress1)
	}
	lines := []string{did + "."}
	if r.R2 != nil && r.Target != nil {
		lines = append(lines, fmt.Sprintf("On these same rows, the result gives %s an R² of %.3f.", *r.Target, *r.R2))
	}
	if r.Method.ReadsLabels() {
		lines = append(lines, "The choice saw every row's label or target, so a score on these rows would be too high.")
	}
	return lines
}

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
