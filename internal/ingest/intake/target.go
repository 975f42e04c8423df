package intake

import (
	"fmt"
	"math"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// largestTarget keeps the sum of squared errors finite.
const largestTarget = 1e100

// readTarget makes a numeric label. A row without a number is left out where the label
// is required, and otherwise gets the class -1.
func (r *reading) readTarget() error {
	for _, j := range withRole(r.uses, Label) {
		place, stray := r.uses[j].place(), r.Columns[j].Stray
		switch {
		case r.isNumeric(j):
		case stray.Text != "":
			return fmt.Errorf("row %d, %s: %q is not a finite number, so it cannot be a target; correct or empty the cell, or use %w if the column holds classes",
				r.SourceRow(stray.Row), place, shortened(stray.Text), option.Label)
		default:
			return fmt.Errorf("the target, %s, holds no numbers; for classes use %w", place, option.Label)
		}
		values := r.Numbers.Column(j)
		label, missing := dataset.NewTarget(r.uses[j].Name, values), lists.Count(values, math.IsNaN)
		for row, v := range values {
			switch {
			case math.Abs(v) > largestTarget:
				return fmt.Errorf("row %d, %s: %g is too large for a target, whose limit is %g; correct the cell, or use a larger unit", r.SourceRow(row), place, v, largestTarget)
			case math.IsNaN(v):
				label.ClassOf[row], values[row] = -1, 0
			case missing > 0 && r.Need == LabelRequired:
				r.kept = append(r.kept, int32(row))
			}
		}
		if missing == len(values) && r.Need == LabelRequired {
			return fmt.Errorf("the target, %s, is empty; choose another column with %w", place, option.Target)
		}
		if label.ClassOf, label.Values = keptOf(r, label.ClassOf), keptOf(r, values); missing < len(values) {
			r.Labels = dataset.Labels{label}
		}
	}
	return nil
}
