package intake

import (
	"fmt"
	"math"
	"slices"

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
		r.blankTargetCodes(j)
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

// blankTargetCodes takes far-off codes such as -9999 for missing, as it does in a feature.
func (r *reading) blankTargetCodes(j int) {
	target, values := &r.Encoding.Target, r.Numbers.Column(j)
	switch {
	case r.Numbers.Sparse != nil || r.OnlyListedMissing:
		return
	case r.Need == LabelRequired:
		target.FindsCodes, target.Codes = true, farCodes(slices.Clone(values), 0)
		target.Summary = summarise(slices.DeleteFunc(values, func(v float64) bool { return slices.Contains(target.Codes, v) }))
		if r.blank(j, target.Codes) {
			r.notef("took %s in the target for missing, as far from all other values; %s makes it a measurement", r.blankedCodes(), option.Missing.With("NA"))
		}
	case target.FindsCodes && r.blank(j, target.codesAmong(values, target.Summary)):
		r.notef("took %s in the target for missing, as far from all other values", r.blankedCodes())
	}
	r.blanked = nil
}

func (d *Description) nameTarget() {
	d.Columns = slices.Clone(d.Columns) // The encoding keeps its roles.
	for j, use := range d.Columns {
		switch use.Role {
		case Label:
			d.Columns[j].Role = Target
		case Recoded:
			d.Columns[j].Role = RecodedTarget
		}
	}
}
