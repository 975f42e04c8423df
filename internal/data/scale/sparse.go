package scale

import (
	"context"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// foldSparse is fold in time that follows the listed cells. A column's others all add the
// same, so one is added, and then doubled.
func foldSparse[T any](m *matrix.Dense, start []T, addRow func(totals []T, row []float64, first int), merge func(total *T, part T)) []T {
	totals := slices.Clone(start)
	for at, j := range m.Sparse.Columns {
		addRow(totals[j:j+1], m.Data[at:at+1], int(j))
	}
	part, fill := make([]T, 1), make([]float64, 1)
	for j, listed := range m.ColumnCounts() {
		part[0], fill[0] = start[j], m.Sparse.Fill(0, int32(j))
		addRow(part, fill, j)
		for others := m.Rows - int(listed); others > 0; others /= 2 {
			if others%2 == 1 {
				merge(&totals[j], part[0])
			}
			merge(&part[0], part[0])
		}
	}
	return totals
}

func sparseRanks(ctx context.Context, m *matrix.Dense) []*Ranks {
	columns, ranks := m.Transposed(), make([]*Ranks, m.Cols)
	parallel.For(ctx, m.Cols, func(j int) {
		listed, fill := columns.Stored(j), m.Sparse.Fill(0, int32(j))
		others := int32(m.Rows - len(listed))
		if others == 0 {
			ranks[j] = newRanks(listed)
			return
		}
		ranks[j] = newRanks(append(slices.Clip(listed), fill))
		at, _ := slices.BinarySearch(ranks[j].Values, fill)
		for i := at + 1; i < len(ranks[j].Below); i++ {
			ranks[j].Below[i] += others - 1
		}
	})
	return ranks
}

func (s Scaler) cell(j int32, x float64) float64 {
	if s[j].Ranks != nil {
		return s[j].Ranks.at(x)
	}
	return s[j].linear(x)
}
