package dataset

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// A Table is what an analysis of neighbours reads: rows, their labels, and who may vote for whom.
type Table struct {
	Features *matrix.Dense
	// Widths has the number of features that each of the user's columns became: 1, or one
	// for each category. It is nil where every column is one feature.
	Widths []int
	Labels Labels
	Groups Groups
	Origin Origin
}

// Origin says where the rows, features and columns of an arranged table were. It is
// zero for a table in its user's order.
type Origin struct {
	Rows              []int32
	Features, Columns []int
}

func (o Origin) apply(m *matrix.Dense) *matrix.Dense {
	if m.Sparse != nil {
		return matrix.SelectColumns(matrix.SelectRows(m, o.Rows), o.Features)
	}
	arranged := matrix.New(m.Rows, m.Cols)
	for i, row := range o.Rows {
		from, to := m.Row(int(row)), arranged.Row(i)
		for j, feature := range o.Features {
			to[j] = from[feature]
		}
	}
	return arranged
}

// Columns yields the first feature and the width of each of the user's columns.
func (t Table) Columns() iter.Seq2[int, int] {
	return func(yield func(first, width int) bool) {
		for column, first := 0, 0; first < t.Features.Cols; column++ {
			width := 1
			if t.Widths != nil {
				width = t.Widths[column]
			}
			if !yield(first, width) {
				return
			}
			first += width
		}
	}
}

// Select returns a copy of some rows. Groups keep their numbers.
func (t Table) Select(rows []int32) Table {
	return Table{Features: matrix.SelectRows(t.Features, rows), Widths: t.Widths, Labels: t.Labels.Select(rows), Groups: pick(t.Groups, rows)}
}

// Head returns the first rows.
func (t Table) Head(rows int) Table {
	if rows >= t.Features.Rows {
		return t
	}
	return t.Select(indices.Below[int32](rows))
}

// Select returns the labels of some rows, with all classes.
func (labels Labels) Select(rows []int32) (selected Labels) {
	for _, label := range labels {
		label.ClassOf, label.Values = pick(label.ClassOf, rows), pick(label.Values, rows)
		selected = append(selected, label)
	}
	return selected
}

func pick[T any](values []T, rows []int32) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Arrange puts a table's rows and columns in an order that follows from their content and
// the seed. However the user's file was sorted, all that follows is then the same to the
// last bit. The rows are shuffled, so the first of them are a random sample.
func Arrange(ctx context.Context, t Table, seed uint64) Table {
	rowKeys := rowSignatures(ctx, t.Features, t.Labels, t.Groups)
	origin := Origin{Rows: indices.Sorted(len(rowKeys), func(a, b int32) int { return cmp.Compare(rowKeys[a], rowKeys[b]) })}
	random.New(seed, "arrange").Shuffle(len(rowKeys), func(i, j int) { origin.Rows[i], origin.Rows[j] = origin.Rows[j], origin.Rows[i] })

	featureKeys := columnSignatures(ctx, t.Features, rowKeys)
	byKey := func(a, b int) int { return cmp.Compare(featureKeys[a], featureKeys[b]) }
	var columns [][]int
	for first, width := range t.Columns() {
		features := indices.Below[int](width)
		for i := range features {
			features[i] += first
		}
		slices.SortFunc(features, byKey)
		columns = append(columns, features)
	}
	origin.Columns = indices.Sorted(len(columns), func(a, b int) int { return slices.CompareFunc(columns[a], columns[b], byKey) })
	arranged := Table{Labels: t.Labels.Select(origin.Rows), Groups: pick(t.Groups, origin.Rows)}
	for _, column := range origin.Columns {
		origin.Features, arranged.Widths = append(origin.Features, columns[column]...), append(arranged.Widths, len(columns[column]))
	}
	arranged.Features = origin.apply(t.Features)
	numberOf := make(map[int32]int32)
	for i, group := range arranged.Groups {
		if _, met := numberOf[group]; !met {
			numberOf[group] = int32(len(numberOf))
		}
		arranged.Groups[i] = numberOf[group]
	}
	arranged.Origin = origin
	return arranged
}

// Row returns where a row was.
func (o Origin) Row(row int) int {
	if o.Rows == nil {
		return row
	}
	return int(o.Rows[row])
}
