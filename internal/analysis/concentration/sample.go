package concentration

import (
	"cmp"
	"context"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
)

// Sample returns at most size distinct rows, each as likely as any other. rank
// numbers the rows by their content; the sample, with the order of its rows and
// of its columns, then follows from the table's content and the seed alone.
func Sample(ctx context.Context, m *matrix.Dense, rank []int32, size int, seed uint64) *matrix.Dense {
	numberOf, rows := matrix.Distinct(ctx, m, nil)
	for row, number := range numberOf {
		if rank[row] < rank[rows[number]] {
			rows[number] = int32(row)
		}
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(rank[a], rank[b]) })
	random.New(seed, "contrast sample").Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	rows = rows[:min(size, len(rows))]

	columns := indices.Sorted(m.Cols, func(a, b int) int {
		for _, row := range rows {
			if order := cmp.Compare(m.At(int(row), a), m.At(int(row), b)); order != 0 {
				return order
			}
		}
		return 0
	})
	return matrix.SelectColumns(matrix.SelectRows(m, rows), columns)
}
