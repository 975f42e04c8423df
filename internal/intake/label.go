package intake

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/dataset"
	"whichnorm/internal/table"
)

// labelNames are the usual names of a label, the plainest first.
var labelNames = [][]string{
	{"label", "labels", "class", "classes", "target", "class label", "class name", "class id"},
	{"y", "kind", "species", "diagnosis", "outcome", "category", "variety", "author"},
}

// labelTier returns the index of the list that has a name, or -1.
func labelTier(name string) int {
	name = strings.Join(wordsOf(name), " ")
	return slices.IndexFunc(labelNames, func(names []string) bool { return slices.Contains(names, name) })
}

// findLabel picks the one obvious label column, unless the user named one.
func (r *reading) findLabel() error {
	if r.Options.Label != "" {
		return nil
	}
	candidates := r.labelCandidates()
	switch {
	case len(candidates) == 1:
		r.uses[candidates[0]].Role, r.Description.LabelGuessed = Label, true
		return nil
	case r.Need == LabelOptional:
		return nil
	case len(candidates) == 0 && r.ClassInRowNames:
		r.Encoding.ClassesFromNames = true
		return nil
	case len(candidates) > 1:
		return fmt.Errorf("the label could be %s; choose one with --label", strings.Join(namesOf(r.uses, candidates[:min(len(candidates), longestList)]), " or "))
	case !r.HasHeader:
		return fmt.Errorf("no column is clearly the label; give its number, from 1 to %d, with --label", len(r.uses))
	}
	return fmt.Errorf("no column is clearly the label; choose one with --label from %s", list(likestFirst(r.Table, "label")))
}

func (r *reading) labelCandidates() []int {
	if marked := r.Table.Label - 1; marked >= 0 && r.uses[marked].Role == "" {
		return []int{marked}
	}
	if r.Bare {
		return nil
	}
	byName := make([][]int, len(labelNames))
	var texts []int
	hasX := slices.ContainsFunc(r.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, "x") })
	for j, use := range r.uses {
		if use.Role != "" && use.Role != ID || !use.Text && !r.HasHeader {
			continue
		}
		tier := labelTier(use.Name)
		// Among word counts "kind" is a word, and beside x, y is a coordinate.
		if !use.Text && (r.ClassInRowNames && len(r.Columns) > r.Table.Rows() || strings.EqualFold(use.Name, "y") && hasX) {
			continue
		}
		if tier < 0 && (!use.Text || use.Role == ID) {
			continue
		}
		l := r.levelsOf(j)
		switch classes := len(l.all) > 1 && !l.mostlyUnique() && !slices.ContainsFunc(l.all, level.isFraction); {
		case tier == 0, tier > 0 && classes:
			byName[tier] = append(byName[tier], j)
		case classes:
			texts = append(texts, j)
		}
	}
	for _, found := range byName {
		if len(found) > 0 {
			return found
		}
	}
	return texts
}

func countOf[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// labelLevels returns each row's class, or nil where the table has no label.
func (r *reading) labelLevels() (l *levels, name, place string) {
	if columns := withRole(r.uses, Label); len(columns) > 0 {
		use := r.uses[columns[0]]
		return r.levelsOf(columns[0]), use.Name, use.place()
	}
	if r.Encoding.ClassesFromNames && len(r.RowNames) > 0 {
		return newLevels(table.ClassesOfNames(r.RowNames), func(int) float64 { return math.NaN() }, r.Case), "class", "the start of the row names"
	}
	return nil, "", ""
}

// readLabel makes the classes, and leaves out the rows that need one and have none.
func (r *reading) readLabel() error {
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
		return errors.New("is empty; choose another column with --label")
	case count == 1:
		return fmt.Errorf("has only one class, %q; it needs two or more, so choose another column with --label", l.all[0].Name)
	case declared:
	case l.numeric() && looksContinuous(l):
		return fmt.Errorf("has %d different numbers in %d rows, so it is a continuous measurement or an ID, not a set of classes; cut it into a few classes, choose another column with --label, or name it in --categorical if they are classes", count, l.present)
	case count > 10 && 10*count > 9*l.present:
		return fmt.Errorf("has %d different values in %d rows, so hardly any row has another of its class; choose another column with --label", count, l.present)
	}
	return nil
}
