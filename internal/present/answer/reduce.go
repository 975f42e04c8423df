package answer

import (
	"context"
	"fmt"

	"whichnorm/internal/analysis/reduce"
)

// Reduce says how much of a table fewer columns keep. A measure that the method lacks is nil.
type Reduce struct {
	Method                 reduce.Method
	D, Dims                int // The columns before and after.
	Explained, Stress1, R2 *float64
	Target                 *string
}

// ReadReduce reads a run of reduce.
func ReadReduce(ctx context.Context, run Run) (Reduce, error) {
	r := &reader{Run: run, ctx: ctx}
	found := one[Reduce](r, "reduce")
	return found, r.err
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
