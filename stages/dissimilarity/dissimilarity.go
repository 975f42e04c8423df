// Package dissimilarity is the stage that reads a user's file as a square matrix.
// Unlike a table of features, it has no cell that could be guessed or filled in.
package dissimilarity

import (
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// The outputs are those of the stage that loads a table.
var (
	Matrix = task.NewPort[*matrix.Dense]("matrix")
	Names  = task.NewPort[dataset.Names]("names")
	Labels = task.NewPort[dataset.Labels]("labels")
	Rows   = task.NewPort[intake.Rows]("rows")
)

// Spec reads one file. Its text columns, and those that it names, are no part of the matrix.
type Spec struct {
	Bytes        task.Input[[]byte]
	Layout       table.Options
	Path         string `json:"-"` // For errors alone.
	Label, Group string
	Drop         []string
}

func (Spec) Stage() string { return "load-matrix" }

func (s Spec) Run(ctx *task.Context) error {
	data, err := s.Bytes.Load(ctx)
	if err != nil {
		return err
	}
	if err := s.read(ctx, data); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

func (s Spec) read(ctx *task.Context, data []byte) error {
	s.Layout.AsWritten = true
	t, err := table.Read(data, s.Layout)
	if err != nil {
		return err
	}
	roles, err := s.roles(t)
	if err != nil {
		return err
	}
	names, rows := t.RowNames, intake.Rows{}
	if len(names) > 0 {
		rows.Aside = append(rows.Aside, intake.TextColumn{Name: "name", Role: intake.ID, Texts: names})
	}
	var numbers []int
	var labels dataset.Labels
	for j, role := range roles {
		if role == intake.Used {
			numbers = append(numbers, j)
		}
		if role == intake.Used || role == intake.Dropped {
			continue
		}
		column := intake.TextColumn{Name: t.Columns[j].Name, Role: role, Texts: t.Texts(j)[0]}
		if rows.Aside = append(rows.Aside, column); role == intake.Label {
			labels = append(labels, dataset.NewLabel(column.Name, column.Texts))
		} else if role == intake.ID && len(names) == 0 {
			names = column.Texts
		}
	}
	if len(numbers) != t.Rows() {
		return fmt.Errorf("a dissimilarity matrix must be square, and this has %d rows and %d columns of numbers; "+
			"if a row or column only numbers the objects, use %s or %s", t.Rows(), len(numbers), option.Header.With("yes"), option.Drop.With("1"))
	}
	m, err := square(t, inRowOrder(t, numbers, names))
	Matrix.Put(ctx, m)
	Names.Put(ctx, dataset.Names{Rows: names})
	Labels.Put(ctx, labels)
	rows.Names = names
	Rows.Derive(ctx, rows, int64(len(data)))
	return err
}

func (s Spec) roles(t *table.Table) ([]intake.Role, error) {
	roles := make([]intake.Role, len(t.Columns))
	for j, column := range t.Columns {
		if roles[j] = intake.Used; column.Kind == table.Text && !slices.ContainsFunc(t.Numbers.Column(j), isNumber) {
			roles[j] = intake.ID
		}
	}
	for _, choice := range []struct {
		option option.Name
		names  []string
		role   intake.Role
	}{{option.Label, []string{s.Label}, intake.Label}, {option.Group, []string{s.Group}, intake.Group}, {option.Drop, s.Drop, intake.Dropped}} {
		for _, name := range choice.names {
			if name == "" {
				continue
			}
			j, err := intake.FindColumn(t, name)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", choice.option, err)
			}
			roles[j] = choice.role
		}
	}
	return roles, nil
}

func isNumber(x float64) bool { return !math.IsNaN(x) }

// inRowOrder sorts the columns as the rows are, if both name the same objects.
func inRowOrder(t *table.Table, columns []int, rowNames []string) []int {
	unplaced := make(map[string]int, len(columns))
	for _, j := range columns {
		unplaced[t.Columns[j].Name] = j
	}
	var sorted []int
	for _, name := range rowNames {
		if j, found := unplaced[name]; found {
			sorted = append(sorted, j)
			delete(unplaced, name)
		}
	}
	if len(sorted) < len(columns) {
		return columns
	}
	return sorted
}

// square completes a matrix of which one triangle, or the diagonal, is left empty.
func square(t *table.Table, columns []int) (*matrix.Dense, error) {
	m := matrix.SelectColumns(t.Numbers, columns)
	place := func(i, j int) string {
		return fmt.Sprintf("row %d, column %d", t.SourceRow(i), t.SourceColumn(columns[j]))
	}
	for j, column := range columns {
		if stray := t.Columns[column].Stray; stray.Text != "" && !(stray.Text == "-" && stray.Row == j) {
			return nil, fmt.Errorf("%s: %q is not a finite number; correct the cell", place(stray.Row, j), intake.Shown(stray.Text))
		}
	}
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			switch {
			case isNumber(x):
			case i == j:
				m.Row(i)[j] = 0
			case isNumber(m.At(j, i)):
				m.Row(i)[j] = m.At(j, i)
			default:
				return nil, fmt.Errorf("%s is empty, and so is its mirror, %s; give one of them the pair's dissimilarity", place(i, j), place(j, i))
			}
		}
	}
	return m, nil
}
