package intake

import (
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
)

// SquareColumns names the columns that are no part of a dissimilarity matrix. Nor is any column of text.
type SquareColumns struct {
	Label, Group string
	Drop         []string
}

// Square is a dissimilarity matrix. Unlike a table of features, it has no cell that could be guessed.
type Square struct {
	Matrix *matrix.Dense
	Labels dataset.Labels
	Rows   Rows
}

func (s SquareColumns) Read(t *table.Table) (*Square, error) {
	roles, err := s.roles(t)
	if err != nil {
		return nil, err
	}
	names, rows := t.RowNames, Rows{}
	if len(names) > 0 {
		rows.Aside = append(rows.Aside, TextColumn{Name: "name", Role: ID, Texts: names})
	}
	var numbers []int
	var labels dataset.Labels
	for j, role := range roles {
		if role == Used {
			numbers = append(numbers, j)
		}
		if role == Used || role == Dropped {
			continue
		}
		column := TextColumn{Name: t.Columns[j].Name, Role: role, Texts: t.Texts(j)[0]}
		if rows.Aside = append(rows.Aside, column); role == Label {
			labels = append(labels, dataset.NewLabel(column.Name, column.Texts))
		} else if role == ID && len(names) == 0 {
			names = column.Texts
		}
	}
	if len(numbers) != t.Rows() {
		return nil, fmt.Errorf("a dissimilarity matrix must be square, and this has %d rows and %d columns of numbers; "+
			"if a row or column only numbers the objects, use %s or %s", t.Rows(), len(numbers), option.Header.With("yes"), option.Drop.With("1"))
	}
	m, err := completeSquare(t, inRowOrder(t, numbers, names))
	rows.Names = names
	return &Square{m, labels, rows}, err
}

func (s SquareColumns) roles(t *table.Table) ([]Role, error) {
	roles := make([]Role, len(t.Columns))
	for j, column := range t.Columns {
		if roles[j] = Used; column.Kind == table.Text && !slices.ContainsFunc(t.Numbers.Column(j), isFilled) {
			roles[j] = ID
		}
	}
	for _, choice := range []struct {
		option option.Name
		names  []string
		role   Role
	}{{option.Label, []string{s.Label}, Label}, {option.Group, []string{s.Group}, Group}, {option.Drop, s.Drop, Dropped}} {
		columns, err := FindColumns(t, choice.option, choice.names)
		if err != nil {
			return nil, err
		}
		for _, j := range columns {
			roles[j] = choice.role
		}
	}
	return roles, nil
}

func isFilled(x float64) bool { return !math.IsNaN(x) }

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
func completeSquare(t *table.Table, columns []int) (*matrix.Dense, error) {
	m := matrix.SelectColumns(t.Numbers, columns)
	place := func(i, j int) string {
		return fmt.Sprintf("row %d, column %d", t.SourceRow(i), t.SourceColumn(columns[j]))
	}
	for j, column := range columns {
		if stray := t.Columns[column].Stray; stray.Text != "" && !(stray.Text == "-" && stray.Row == j) {
			return nil, fmt.Errorf("%s: %q is not a finite number; correct the cell", place(stray.Row, j), Shown(stray.Text))
		}
	}
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			switch {
			case isFilled(x):
			case i == j:
				m.Row(i)[j] = 0
			case isFilled(m.At(j, i)):
				m.Row(i)[j] = m.At(j, i)
			default:
				return nil, fmt.Errorf("%s is empty, and so is its mirror, %s; give one of them the pair's dissimilarity", place(i, j), place(j, i))
			}
		}
	}
	return m, nil
}
