package intake

import (
	"fmt"
	"slices"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// PrepareLike encodes new rows exactly as a first table, whose Result has the given
// Encoding and Unfilled, which a Summarised encoding can do without. Every row stays.
// If the table has the label, its classes
// are the first table's and then any others, and a row without one has class -1.
func PrepareLike(t *table.Table, first Encoding, unfilled *matrix.Dense) (*Result, error) {
	if t.Sparse {
		t = withZeroColumns(t, first.Columns)
	}
	if !first.Sparse && t.Numbers.Sparse != nil {
		if err := limits.CheckShape(t.Rows(), len(t.Columns)); err != nil {
			return nil, fmt.Errorf("the first table is dense, so these rows must be too; %w", err)
		}
		dense := *t
		dense.Numbers, t = t.Numbers.WrittenOut(), &dense
	}
	r := newReading(t, Options{Need: LabelOptional, Case: first.Case})
	r.Encoding, r.known = first, unfilled
	match := r.matchByPlace
	if first.HasHeader && t.HasHeader {
		match = r.matchByName
	}
	columnOf, err := match(first.Columns)
	if err != nil {
		return nil, err
	}
	for j := range r.uses {
		r.uses[j].Role = Unmatched
	}
	var wanted []int
	for i, j := range columnOf {
		if j < 0 {
			continue
		}
		r.uses[j].Role, r.uses[j].Verbatim = first.Columns[i].Role, first.Columns[i].Verbatim
		if first.Columns[i].Coded || first.Columns[i].Role == Label {
			wanted = append(wanted, j)
		}
	}
	r.fetchTexts(wanted...)
	features := slices.Clone(first.Features)
	for i := range features {
		j := columnOf[features[i].Column]
		switch features[i].Column = j; {
		case features[i].Levels != nil || r.isNumeric(j):
		case r.isCalendar(j) && first.Columns[first.Features[i].Column].Text:
			r.setNumbers(j, t.Columns[j].Seconds)
		default:
			return nil, r.notNumbers(j)
		}
	}
	r.blankCodesLike(features)
	if first.Numeric {
		if err := r.readTarget(); err != nil {
			return nil, err
		}
	} else if l, name, _ := r.labelLevels(); l != nil && l.present > 0 && first.Classes != nil {
		classOf, unseen := recode(l, first.Classes)
		if len(unseen) > 0 {
			r.notef("the label has %s that the first table lacks, such as %q", counted(len(unseen), "class"), unseen[0].Name)
		}
		r.setLabel(name, slices.Concat(first.Classes, unseen), classOf, len(first.Classes)-1)
	}
	return r.finish(features)
}

func (r *reading) notNumbers(j int) error {
	stray := r.Columns[j].Stray
	if stray.Text == "" {
		return fmt.Errorf("%s holds categories, where the first table has numbers; save both alike", r.uses[j].place())
	}
	return fmt.Errorf("row %d, %s: %q is not a finite number, as the column's cells are in the first table; correct or empty the cell",
		r.SourceRow(stray.Row), r.uses[j].place(), shortened(stray.Text))
}

// matchByName returns the column that stands for each of the first table's, or -1.
// Columns that share a name are paired in order.
func (r *reading) matchByName(first []ColumnUse) ([]int, error) {
	columnOf, taken := slices.Repeat([]int{-1}, len(first)), make([]bool, len(r.Columns))
	for _, form := range []func(string) string{tidy, nameKey} {
		free := make(map[string][]int)
		for j, column := range r.Columns {
			if name := form(column.Name); !taken[j] {
				free[name] = append(free[name], j)
			}
		}
		for i, use := range first {
			if name := form(use.Name); columnOf[i] < 0 && len(free[name]) > 0 {
				columnOf[i], free[name] = free[name][0], free[name][1:]
				taken[columnOf[i]] = true
			}
		}
	}
	lacking := slices.DeleteFunc(withRole(first, Used), func(i int) bool { return columnOf[i] >= 0 })
	if len(lacking) > 0 {
		return nil, fmt.Errorf("it lacks %s of the first table: %s; add what is missing, or leave it out of both with %w",
			counted(len(lacking), "column"), list(namesOf(first, lacking)), option.Drop)
	}
	return columnOf, nil
}

// matchByPlace expects the first table's columns in their order: all of them, all
// but the label, or only those that are used.
func (r *reading) matchByPlace(first []ColumnUse) ([]int, error) {
	for _, present := range []func(ColumnUse) bool{
		func(ColumnUse) bool { return true },
		func(use ColumnUse) bool { return use.Role != Label },
		func(use ColumnUse) bool { return use.Role == Used },
	} {
		if lists.Count(first, present) != len(r.Columns) {
			continue
		}
		columnOf, next := slices.Repeat([]int{-1}, len(first)), 0
		for i, use := range first {
			if present(use) {
				columnOf[i], next = next, next+1
			}
		}
		return columnOf, nil
	}
	return nil, fmt.Errorf("it has %s where the first table has %d, of which %d are used; give it the same columns, or give both tables a header",
		counted(len(r.Columns), "column"), len(first), len(withRole(first, Used)))
}

// withZeroColumns adds the first table's columns that a sparse one never mentions.
func withZeroColumns(t *table.Table, first []ColumnUse) *table.Table {
	has := make(map[string]bool)
	for _, column := range t.Columns {
		has[column.Name] = true
	}
	wide := *t
	wide.Columns = slices.Clone(t.Columns)
	for _, use := range first {
		if use.Role == Used && !use.Coded && !has[use.Name] {
			wide.Columns = append(wide.Columns, table.Column{Name: use.Name})
		}
	}
	numbers := *t.Numbers.Compressed(nil)
	numbers.Cols, wide.Numbers = len(wide.Columns), &numbers
	return &wide
}
