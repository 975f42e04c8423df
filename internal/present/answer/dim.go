package answer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/present/render"
)

// Dimension says in how many directions a table's rows vary.
type Dimension struct {
	N, DistinctRows int
	D               int // The columns that vary.
	Estimates       []Estimate
}

// Estimate is one estimator's answer.
type Estimate struct {
	Estimator string
	Value     *float64 // Nil where the estimator is undefined.
	IsCount   bool
	Meaning   string
	Note      string // Why it is undefined, or a warning.
}

func ReadDimension(ctx context.Context, run Run) (Dimension, error) {
	r := &reader{Run: run, ctx: ctx}
	d := one[Dimension](r, "dim")
	d.Estimates = some[Estimate](r, "dim-estimates")
	return d, r.err
}

// Table gives programs the exact values. People get whole counts, two decimals, and
// what each estimator looks at.
func (d Dimension) Table(format render.Format) *render.Table {
	table := render.NewTable("estimator", "value", "note")
	for _, e := range d.Estimates {
		value, note := render.Optional(e.Value), render.Text(cmp.Or(e.Note, e.Meaning))
		switch {
		case format.ForPrograms() && e.Note == "":
			note = render.Null()
		case format.ForPrograms():
		case e.Value == nil:
			note = render.Text("undefined: " + e.Note)
		case e.IsCount:
			value = render.Int(int(*e.Value))
		default:
			value = render.Real(math.Round(100**e.Value) / 100)
		}
		table.Add(render.Text(e.Estimator), value, note)
	}
	return table
}

// Sentences says how to read the estimates.
func (d Dimension) Sentences() []string {
	if d.D == 0 {
		return []string{"No column varies, so all rows are one point."}
	}
	lines := d.local()
	for _, e := range d.Estimates {
		if e.Estimator == "pca-cn" && e.Value != nil && d.D > 1 {
			lines = append(lines, fmt.Sprintf("As a whole, the data spread along %s of %s possible directions (pca-cn).", count(int(*e.Value)), count(d.D)))
		}
	}
	if d.N > d.DistinctRows {
		lines = append(lines, fmt.Sprintf("Only %s of the %s rows are distinct. The last five estimators count each once.", count(d.DistinctRows), count(d.N)))
	}
	return append(lines, "The estimators measure different things, so read them as a range, not as one number.")
}

// local sums up the estimators that look at neighbours, less those with a warning.
// They understate a dimension past log2 of the rows.
func (d Dimension) local() []string {
	var names []string
	var values []float64
	for _, e := range d.Estimates {
		if slices.Contains([]string{"twonn", "mle", "corrint"}, e.Estimator) && e.Value != nil && e.Note == "" {
			names, values = append(names, e.Estimator), append(values, *e.Value)
		}
	}
	if names == nil {
		return nil
	}
	slices.Sort(names)
	span := slices.Compact([]string{fmt.Sprintf("%.1f", slices.Min(values)), fmt.Sprintf("%.1f", slices.Max(values))})
	lines := []string{fmt.Sprintf("Near each row, the data have a dimension of about %s (%s).", strings.Join(span, " to "), strings.Join(names, ", "))}
	if slices.Min(values) > math.Log2(float64(d.DistinctRows)) {
		lines = append(lines, fmt.Sprintf("That is likely too low: %s distinct rows are few for so many dimensions.", count(d.DistinctRows)))
	}
	return lines
}
