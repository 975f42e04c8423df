package mds

import (
	"context"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// Pairs holds the dissimilarity of every two of N objects, in a unit that keeps
// their squares in range.
type Pairs struct {
	N        int
	Log2Unit float64   // A dissimilarity is its cell times 2^Log2Unit.
	cells    []float64 // The lower triangle by rows, each filled with zeros to whole blocks.
}

// NewPairs returns zeros, in the unit 1.
func NewPairs(n int) *Pairs { return &Pairs{N: n, cells: packed.Make[float64](rowStart(n))} }

func rowStart(i int) int {
	block := i / lanes
	return (block + 1) * lanes * (block*lanes/2 + i%lanes)
}

// Row returns the cells of object i with the objects before it.
func (s *Pairs) Row(i int) []float64 { return s.cells[rowStart(i):][:i] }

func (s *Pairs) paddedRow(i int) []float64 { return s.cells[rowStart(i):rowStart(i+1)] }

// among returns the pairs of some objects, given in rising order.
func (s *Pairs) among(objects []int) *Pairs {
	part := NewPairs(len(objects))
	part.Log2Unit = s.Log2Unit
	for i, object := range objects {
		for j, other := range objects[:i] {
			part.Row(i)[j] = s.Row(object)[other]
		}
	}
	return part
}

// PairsOfRows measures every two rows. The unit is the largest distance, which
// may itself be past the range of a float64: at p = 0.01 a sum is raised to 100.
func PairsOfRows(ctx context.Context, rows *matrix.Dense, distance metric.Distance) (*Pairs, error) {
	rows, err := distance.Prepare(ctx, rows)
	if err != nil {
		return nil, err
	}
	s, all := NewPairs(rows.Rows), indices.Below[int32](rows.Rows)
	// A tile of rows meets a tile of others while both are in the cache.
	tile := min(max(8, (1<<14)/(rows.Cols+1)), 128)
	parallel.Ranges(ctx, s.N, tile, func(from, to int) {
		measure, keys := metric.NewMeasure(distance, cpu.Best), make([]metric.Key, tile)
		for left := 0; left < to && ctx.Err() == nil; left += tile {
			for i := max(from, left); i < to; i++ {
				others := all[left:min(left+tile, i)]
				measure.Keys(keys[:len(others)], rows.Row(i), rows, others)
				for j, key := range keys[:len(others)] {
					s.Row(i)[left+j] = float64(key)
				}
			}
		}
	})
	if largest := metric.Key(slices.Max(s.cells)); largest > 0 {
		measure := metric.NewMeasure(distance, cpu.Best)
		s.takeRoots(ctx, largest, measure.Degree)
		s.Log2Unit += math.Log2(measure.Distance(1))
	}
	return s, ctx.Err()
}

// takeRoots turns keys into distances over the largest distance.
func (s *Pairs) takeRoots(ctx context.Context, largest metric.Key, degree float64) {
	s.Log2Unit = largest.Log2() / degree
	parallel.Ranges(ctx, len(s.cells), 1<<14, func(from, to int) {
		cells := s.cells[from:to]
		for i, cell := range cells {
			switch key := metric.Key(cell); {
			case key == 0:
			case degree > 2 || !key.Plain() || !largest.Plain(): // A ratio of high powers can underflow.
				cells[i] = math.Exp2(key.Log2()/degree - s.Log2Unit)
			case degree == 2:
				cells[i] = math.Sqrt(float64(key / largest))
			default:
				cells[i] = math.Pow(float64(key/largest), 1/degree)
			}
		}
	})
}

// matrixSlack is the share of the largest cell that rounding may leave in a
// saved matrix, even one computed in float32.
const matrixSlack = 1e-6

// PairsOfMatrix checks a dissimilarity matrix. name(i) names object i in messages.
func PairsOfMatrix(m *matrix.Dense, name func(i int) string) (*Pairs, error) {
	if m.Rows != m.Cols {
		return nil, fmt.Errorf("a dissimilarity matrix must be square, and this has %d rows and %d columns of numbers; give each object one row and one column", m.Rows, m.Cols)
	}
	largest := max(0, slices.Max(m.Data))
	slack := matrixSlack * largest
	cell := func(i, j int) string {
		return fmt.Sprintf("row %s, column %s holds %v", name(i), name(j), m.At(i, j))
	}
	s := NewPairs(m.Rows)
	_, exponent := math.Frexp(largest)
	s.Log2Unit = float64(max(exponent, -1000))
	half := math.Exp2(-s.Log2Unit - 1)
	for i := range m.Rows {
		if j := slices.IndexFunc(m.Row(i), func(x float64) bool { return !(x >= -slack) }); j >= 0 {
			return nil, fmt.Errorf("%s, but no dissimilarity is negative; correct the cell, or turn similarities r into 1 - r", cell(i, j))
		}
		if m.At(i, i) > slack {
			return nil, fmt.Errorf("%s, but an object's dissimilarity to itself is 0; correct the cell, or turn similarities r into 1 - r", cell(i, i))
		}
	}
	for i := range m.Rows {
		for j, x := range m.Row(i)[:i] {
			if math.Abs(x-m.At(j, i)) > slack {
				return nil, fmt.Errorf("the matrix is not symmetric: %s, but %s; make them equal, for example by averaging the matrix with its transpose", cell(j, i), cell(i, j))
			}
			s.Row(i)[j] = max(0, x*half+m.At(j, i)*half)
		}
	}
	return s, nil
}
