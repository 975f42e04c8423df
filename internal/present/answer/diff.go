package answer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
)

// Diff is every stored result that differs between runs.
type Diff []Movement

// Movement is one change, with the task that stored it and why that task ran again.
type Movement struct {
	Study, Stage, Task string
	Causes             []string
	store.Change
}

// amount returns after less before, or NaN where either is no number.
func (m Movement) amount() float64 { return number(m.After) - number(m.Before) }

func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}

func valueCell(value any) render.Cell {
	switch value := value.(type) {
	case nil:
		return render.Null()
	case int64:
		return render.Int(value)
	case float64:
		return render.Real(value)
	}
	return render.Text(fmt.Sprint(value))
}

// Table lists every value.
func (d Diff) Table() *render.Table {
	table := render.NewTable("study", "stage", "name", "table", "row", "column", "kind", "before", "after", "change", "cause")
	table.Context = []string{"study", "stage", "table", "kind", "cause"}
	for _, m := range d {
		table.Add(render.Text(m.Study), render.Text(m.Stage), render.Text(m.Task), render.Text(m.Table), render.Text(m.Row), render.Text(m.Column),
			render.Text(string(m.Kind)), valueCell(m.Before), valueCell(m.After), render.Real(m.amount()), render.Text(strings.Join(m.Causes, "; ")))
	}
	return table
}

// Summary gives each column one line, with its largest move.
func (d Diff) Summary() *render.Table {
	groups := make(map[[3]string]Diff)
	for _, m := range d {
		key := [3]string{m.Study, m.Table, cmp.Or(m.Column, "(rows "+string(m.Kind)+")")}
		groups[key] = append(groups[key], m)
	}
	table := render.NewTable("study", "table", "column", "count", "largest change", "from", "to", "at")
	table.Title, table.Context = "What moved (--all lists every value)", []string{"study"}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		m := slices.MaxFunc(groups[key], func(a, b Movement) int { return cmp.Compare(math.Abs(a.amount()), math.Abs(b.amount())) })
		table.Add(render.Text(key[0]), render.Text(key[1]), render.Text(key[2]), render.Int(len(groups[key])),
			render.Real(m.amount()), valueCell(m.Before), valueCell(m.After), render.Text(strings.TrimSpace(m.Task+" "+m.Row)))
	}
	return table
}

// Causes counts the differences that each cause touches.
func (d Diff) Causes() *render.Table {
	counts := make(map[string]int)
	for _, m := range d {
		for _, cause := range m.Causes {
			counts[cause]++
		}
	}
	table := render.NewTable("cause", "differences")
	table.Title = "Why"
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		table.Add(render.Text(cause), render.Int(counts[cause]))
	}
	return table
}
