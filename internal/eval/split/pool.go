package split

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// A Subset says which rows of a data set to use. Its steps apply in this order,
// and a zero skips one.
type Subset struct {
	First    int    `toml:"first"`     // Keep this many rows from the top.
	Versus   string `toml:"versus"`    // Merge all classes but this one.
	PerClass int    `toml:"per_class"` // Draw this many rows from each class.
	Sample   int    `toml:"sample"`    // Draw about this many rows, keeping the classes' shares.
}

// A Pool is the rows that splits are drawn from. They are in an order that follows
// from their content, so no split depends on how the table was sorted.
type Pool struct {
	Rows
	Columns []int   // Each column's place in the table. Constant ones are left out.
	members [][]int // The rows of each unit.
	Sizes   []int   // Of the classes.
	seed    uint64
}

// NewPool takes a subset of a table. It fails where a class is too small to split.
func NewPool(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, subset Subset, seed uint64) (*Pool, error) {
	if n := subset.First; n > 0 && n < features.Rows {
		features = &matrix.Dense{Rows: n, Cols: features.Cols, Data: features.Data[:n*features.Cols]}
		label.ClassOf, groups = label.ClassOf[:n], groups[:min(n, len(groups))]
	}
	label, err := relabel(label, subset.Versus)
	if err != nil {
		return nil, err
	}
	p := &Pool{Columns: features.VaryingColumns(), seed: seed}
	if len(p.Columns) == 0 {
		return nil, errors.New("every column is constant, so nothing tells the classes apart")
	}
	if len(p.Columns) < features.Cols {
		features = matrix.SelectColumns(features, p.Columns)
	}
	units := dataset.Order(ctx, features, dataset.Labels{label}, groups).Of
	places := units
	if len(groups) > 0 {
		places = dataset.Order(ctx, features, dataset.Labels{label}, nil).Of
	}
	byUnit := func(a, b int) int { return cmp.Or(cmp.Compare(units[a], units[b]), cmp.Compare(places[a], places[b])) }
	order := make([]int, features.Rows)
	for row := range order {
		order[row] = row
	}
	slices.SortFunc(order, byUnit)
	if order, err = subset.draw(order, label, seed); err != nil {
		return nil, err
	}
	slices.SortFunc(order, byUnit)
	p.Rows = Rows{features, label.ClassOf, len(label.Classes), units}.Select(order)
	p.Sizes = make([]int, p.Classes)
	for row, unit := range p.Units {
		if row == 0 || unit != p.Units[row-1] {
			p.members = append(p.members, nil)
		}
		p.members[len(p.members)-1] = append(p.members[len(p.members)-1], row)
		p.Sizes[p.ClassOf[row]]++
	}
	return p, p.checkClasses(label.Classes)
}

// relabel drops the classes without rows and, if versus names one, merges the others.
func relabel(label dataset.Label, versus string) (dataset.Label, error) {
	names := make([]string, len(label.ClassOf))
	for row, class := range label.ClassOf {
		if names[row] = label.Classes[class]; versus != "" && names[row] != versus {
			names[row] = "not " + versus
		}
	}
	merged := dataset.NewLabel(label.Name, names)
	if versus != "" && !slices.Contains(merged.Classes, versus) {
		return merged, fmt.Errorf("no row has the class %q; the classes are %s", versus, strings.Join(label.Classes, ", "))
	}
	if len(merged.Classes) < 2 {
		return merged, errors.New("the rows are all of one class; a classifier needs two or more")
	}
	return merged, nil
}

// draw returns the rows that PerClass and Sample keep.
func (s Subset) draw(rows []int, label dataset.Label, seed uint64) ([]int, error) {
	quotas, total := label.Counts(), len(rows)
	if s.PerClass > 0 {
		for class, size := range quotas {
			if size < s.PerClass {
				return nil, fmt.Errorf("class %q has %d rows, too few to draw %d from", label.Classes[class], size, s.PerClass)
			}
			quotas[class] = s.PerClass
		}
		total = s.PerClass * len(quotas)
	}
	if s.Sample > 0 && s.Sample < total {
		for class, size := range quotas {
			quotas[class] = min(size, max(3, (size*s.Sample+total/2)/total))
		}
	}
	random.New(seed, "holdout subset").Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return slices.DeleteFunc(rows, func(row int) bool {
		quotas[label.ClassOf[row]]--
		return quotas[label.ClassOf[row]] < 0
	}), nil
}

func (p *Pool) checkClasses(names []string) error {
	units, lastUnit := make([]int, p.Classes), make([]int32, p.Classes)
	for row, class := range p.ClassOf {
		if units[class] == 0 || lastUnit[class] != p.Units[row] {
			units[class]++
		}
		lastUnit[class] = p.Units[row]
	}
	class := slices.Index(units, 1)
	if class < 0 {
		return nil
	}
	cause := "it has one row"
	if p.Sizes[class] > 1 {
		cause = fmt.Sprintf("its %d rows are one group, or copies of one row", p.Sizes[class])
	}
	others := ""
	if small := len(units) - len(slices.DeleteFunc(units, func(n int) bool { return n == 1 })); small > 1 {
		others = fmt.Sprintf(" (%d of the %d classes are too small)", small, p.Classes)
	}
	return fmt.Errorf("class %q is too small to split into training and test rows: %s%s; remove it, or merge it with another", names[class], cause, others)
}

// SortColumns puts the columns too in an order that follows from their content.
func (p *Pool) SortColumns() {
	order := indices.Sorted(p.Cols, func(a, b int) int {
		for i := range p.Dense.Rows {
			if c := cmp.Compare(p.At(i, a), p.At(i, b)); c != 0 {
				return c
			}
		}
		return 0
	})
	p.Rows, p.Columns = p.SelectColumns(order...), pick(p.Columns, order)
}

// Draw returns the rows of one numbered split. A third of each class, rounded,
// trains, or as near to that as whole units allow. Every class keeps a test row.
// The training rows are in random order, so "the earlier row" favours no class.
func (p *Pool) Draw(split int) (train, test []int) {
	taken := make([]int, p.Classes)
	for _, unit := range random.New(p.seed, "holdout split", split).Perm(len(p.members)) {
		nearer, needed, exhausts := 0, false, false
		for _, row := range p.members[unit] {
			class := p.ClassOf[row]
			if taken[class] < (p.Sizes[class]+1)/3 {
				nearer++
			} else {
				nearer--
			}
			taken[class]++
			needed, exhausts = needed || taken[class] == 1, exhausts || taken[class] == p.Sizes[class]
		}
		if !exhausts && (needed || nearer > 0) {
			train = append(train, p.members[unit]...)
			continue
		}
		test = append(test, p.members[unit]...)
		for _, row := range p.members[unit] {
			taken[p.ClassOf[row]]--
		}
	}
	return train, test
}
