package intake

import (
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// labelLevels returns each row's class, or nil where the table has no label.
func (r *reading) labelLevels() (l *levels, name, place string) {
	if columns := withRole(r.uses, Label); len(columns) > 0 {
		use := r.uses[columns[0]]
		return r.levelsOf(columns[0]), use.Name, use.place()
	}
	if r.Encoding.ClassesFromNames && len(r.RowNames) > 0 {
		return newLevels(table.ClassesOfNames(r.RowNames), func(int) float64 { return math.NaN() }, r.Case, false), "class", "the start of the row names"
	}
	return nil, "", ""
}

// readLabel makes the classes, and leaves out the rows that need one and have none.
func (r *reading) readLabel() error {
	if r.Encoding.Numeric {
		return r.readTarget()
	}
	l, name, place := r.labelLevels()
	if l == nil {
		return nil
	}
	declared := slices.ContainsFunc(r.uses, func(use ColumnUse) bool { return use.Role == Label && use.Coded })
	if err := checkClasses(l, declared); r.Need == LabelOptional && (err != nil || l.present < len(l.of)) {
		return nil
	} else if err != nil {
		return fmt.Errorf("the label, %s, %w", place, err)
	}
	if r.Need == LabelRequired {
		if err := r.checkCase(place, l); err != nil {
			return err
		}
		r.noteLoneClass(l)
	}
	if l.present < len(l.of) {
		for row, class := range l.of {
			if class >= 0 {
				r.kept = append(r.kept, int32(row))
			}
		}
	}
	r.Encoding.Classes = l.export()
	r.setLabel(name, r.Encoding.Classes, keptOf(r, l.of), len(l.all)-1)
	return nil
}

// noteLoneClass points to a class of one row among large ones, which is often a slip.
func (r *reading) noteLoneClass(l *levels) {
	isLone := func(l level) bool { return l.rows == 1 }
	if at := slices.IndexFunc(l.all, isLone); at >= 0 && l.present >= 5*len(l.all) && lists.Count(l.all, isLone) <= 3 {
		r.notef("only row %d has the class %q, so it cannot be predicted; correct it if it is misspelt",
			r.SourceRow(slices.Index(l.of, int32(at))), shortened(l.all[at].Name))
	}
}

func (r *reading) setLabel(name string, classes []Level, classOf []int32, positive int) {
	label := dataset.Label{Name: name, ClassOf: classOf, Positive: int32(positive)}
	for _, class := range classes {
		label.Classes = append(label.Classes, class.Name)
		r.Description.Classes = append(r.Description.Classes, Class{Name: class.Name})
	}
	for _, class := range classOf {
		if class >= 0 {
			r.Description.Classes[class].Rows++
		}
	}
	r.Labels = dataset.Labels{label}
}

// looksContinuous tells a measurement from numbered classes, which are few, or else
// have several rows each.
func looksContinuous(l *levels) bool {
	count := len(l.all)
	if slices.ContainsFunc(l.all, level.isFraction) {
		return count > 20 || count > 4 && 2*count > l.present
	}
	sparse := l.all[count-1].number-l.all[0].number > 2*float64(count)
	lone := slices.ContainsFunc(l.all, func(l level) bool { return l.rows == 1 })
	return count > 10 && 2*count > l.present || count > 20 && lone && (sparse || 10*count > l.present)
}

// checkClasses trusts a label that the user declared categorical.
func checkClasses(l *levels, declared bool) error {
	count := len(l.all)
	switch {
	case count == 0:
		return fmt.Errorf("is empty; choose another column with %w", option.Label)
	case count == 1:
		return fmt.Errorf("has only one class, %q; it needs two or more, so choose another column with %w", l.all[0].Name, option.Label)
	case declared:
	case l.numeric() && looksContinuous(l):
		return fmt.Errorf("has %d different numbers in %d rows, so it is a continuous measurement or an ID, not a set of classes; predict it as a number with %w, choose another column with %w, or name it in %w if they are classes",
			count, l.present, option.Target, option.Label, option.Categorical)
	case count > 10 && 10*count > 9*l.present:
		return fmt.Errorf("has %d different values in %d rows, so hardly any row has another of its class; choose another column with %w", count, l.present, option.Label)
	}
	return nil
}
