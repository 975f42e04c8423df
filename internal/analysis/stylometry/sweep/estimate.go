package sweep

import (
	"context"
	"math"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
)

// An estimator finds each row's nearest class in float32, for every sample at once,
// and knows where rounding leaves the answer open.
type estimator struct {
	Problem
	kernel
	columns   int
	blocks    [][]float64 // By column, each block's lanes twice over.
	programs  [][]uint32
	additions [][]int
}

// newEstimator returns nil where the table's gaps would not fit in float32.
func newEstimator(p Problem, k kernel) *estimator {
	s := &estimator{Problem: p, kernel: k, columns: p.columns()}
	// A power of two brings the usual gap near 1, and changes no rounding.
	var usual float64
	for row := 1; row < p.Rows.Rows; row++ {
		for j, x := range p.Rows.Row(row)[:s.columns] {
			usual += math.Abs(x-p.Rows.At(row-1, j)) / float64(p.Rows.Rows*s.columns)
		}
	}
	_, exponent := math.Frexp(usual)
	unit := math.Ldexp(1, -exponent)
	for row := range p.Rows.Rows {
		if row%k.lanes == 0 {
			s.blocks = append(s.blocks, make([]float64, s.columns*2*k.lanes))
		}
		block := s.blocks[row/k.lanes][row%k.lanes:]
		for j, x := range p.Rows.Row(row)[:s.columns] {
			// Unequal numbers of this range are at least 2^-123 apart.
			if size := math.Abs(x * unit); x != 0 && !(size >= 0x1p-70 && size <= 0x1p100) {
				return nil
			}
			block[2*j*k.lanes], block[(2*j+1)*k.lanes] = x*unit, x*unit
		}
	}
	s.programs, s.additions = newPrograms(p.Draws, s.columns, 4*rotations*k.lanes)
	return s
}

// A worker is one thread's use of an estimator, for one exponent at a time.
type worker struct {
	*estimator
	p                  float64
	power              *power
	terms, runningSums []float32
	minima             [][]float32 // For each block, its minima for each count and draw.
}

func (s *estimator) newWorker() *worker {
	w := &worker{estimator: s, terms: make([]float32, s.columns*rotations*s.lanes), runningSums: make([]float32, len(s.Draws)*rotations*s.lanes)}
	for range s.blocks {
		w.minima = append(w.minima, make([]float32, len(s.programs)*len(s.Draws)*minimaVectors*s.lanes))
	}
	return w
}

// run finds all the minima under the exponent p.
func (w *worker) run(ctx context.Context, p float64) {
	w.p, w.power = p, newPower(p)
	for _, minima := range w.minima {
		minima[0] = float32(math.Inf(1)) // Whose bits are also no class.
		for filled := 1; filled < len(minima); {
			filled += copy(minima[filled:], minima[:filled])
		}
	}
	var pairs pairing
	perCount := len(w.Draws) * minimaVectors * w.lanes
	for a := range w.blocks {
		for b := a; b < len(w.blocks) && ctx.Err() == nil; b++ {
			first, last := 0, w.lanes-1
			if a == b {
				first, last = 1, w.lanes/2
			}
			for rotation := first; rotation <= last; rotation += rotations {
				if !w.pair(&pairs, a, b, rotation) {
					continue
				}
				w.raise(w.terms, w.blocks[a], w.blocks[b][rotation:], w.power)
				clear(w.runningSums)
				for i, program := range w.programs {
					w.accumulate(w.terms, program, w.runningSums, w.minima[a][i*perCount:], w.minima[b][i*perCount:], &pairs)
				}
			}
		}
	}
}

// pair describes the tile that starts at a rotation, and reports whether it has any pair.
func (s *estimator) pair(pairs *pairing, a, b, first int) (some bool) {
	const infinityBits = 0x7f800000
	for rotation := range rotations {
		for lane := range s.lanes {
			other := (lane + first + rotation) % s.lanes
			pairs.penalties[rotation][lane], pairs.lanesForB[rotation][other] = infinityBits, uint32(lane)
			if i, j := a*s.lanes+lane, b*s.lanes+other; max(i, j) < s.Rows.Rows && s.mayVote(i, j) {
				pairs.penalties[rotation][lane], some = 0, true
				pairs.classesForA[rotation][lane], pairs.classesForB[rotation][other] = uint32(s.Truth.ClassOf[j]), uint32(s.Truth.ClassOf[i])
			}
		}
	}
	return some
}

// uncertain stands for a class that only float64 can tell.
const uncertain = -1

// nearestClasses sets each row's nearest class in one sample, or uncertain.
func (w *worker) nearestClasses(classes []int32, count, draw int) {
	const trusted = widestPower - 50
	bound := w.power.relativeError() + 1.01*term.Roundoff*float64(w.additions[count][draw]) // Of a sum's relative error.
	tie := 2 * w.p * metric.TieTolerance
	at := (count*len(w.Draws) + draw) * minimaVectors * w.lanes
	for block, minima := range w.minima {
		own, rows := minima[at:][:minimaVectors*w.lanes], classes[block*w.lanes:]
		for lane := range min(w.lanes, len(rows)) {
			best, runnerUp := own[bestVector*w.lanes+lane], own[runnerUpVector*w.lanes+lane]
			rows[lane] = uncertain
			// Terms that were clamped count for nothing in a sum of the trusted range.
			if best > 1.0/(1<<trusted) && best < 1<<(widestPower-2) && float64(runnerUp)*(1-bound) > float64(best)*(1+bound+tie) {
				rows[lane] = int32(math.Float32bits(own[classVector*w.lanes+lane]))
			}
		}
	}
}
