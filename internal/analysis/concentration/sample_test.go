package concentration

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
)

func sampleOf(m *matrix.Dense, size int, seed uint64) *matrix.Dense {
	return Sample(context.Background(), m, dataset.Order(context.Background(), m, nil, nil).Of, size, seed)
}

func TestSampleIgnoresTheOrderOfRowsAndColumns(t *testing.T) {
	m := fill(400, 5, func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(3)) })
	r := rand.New(rand.NewPCG(1, 2))
	shuffled := matrix.SelectColumns(matrix.SelectRows(m, r.Perm(m.Rows)), r.Perm(m.Cols))
	_, all := matrix.Distinct(t.Context(), m, nil)
	for _, size := range []int{50, 400} {
		sample := sampleOf(m, size, 1)
		if _, distinct := matrix.Distinct(t.Context(), sample, nil); sample.Rows != min(size, len(all)) || len(distinct) != sample.Rows {
			t.Errorf("a sample of %d has %d rows, %d of them distinct", size, sample.Rows, len(distinct))
		}
		if !reflect.DeepEqual(sampleOf(shuffled, size, 1), sample) || reflect.DeepEqual(sampleOf(m, size, 2), sample) {
			t.Errorf("a sample of %d follows the order, or not the seed", size)
		}
	}
}

func TestL1WinsFollowsEquation4(t *testing.T) {
	dimensions, losses := []int{1, 2, 5}, 0
	for n := 4; n < 30; n++ {
		m := fill(n, 5, uniform)
		contrast := func(p float64, d int) (sum float64) {
			for i := range n {
				nearest, farthest := math.Inf(1), 0.0
				for j := range n {
					if distance := floats.Distance(m.Row(i)[:d], m.Row(j)[:d], p); j != i {
						nearest, farthest = min(nearest, distance), max(farthest, distance)
					}
				}
				sum += (farthest - nearest) / nearest
			}
			return sum
		}
		for k, won := range L1Wins(m, dimensions) {
			if d := dimensions[k]; won != (contrast(1, d) > contrast(2, d)) {
				t.Errorf("%d points in %d dimensions: got %v", n, d, won)
			} else if !won && d > 1 {
				losses++
			}
		}
	}
	if losses == 0 {
		t.Error("no set tests a loss")
	}
}
