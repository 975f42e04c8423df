package sweep

import (
	"context"
	"math"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
)

// A screen finds each row's nearest class in float32, for every sample at once,
// and knows where rounding leaves the answer in doubt.
type screen struct {
	Problem
	kernel
	columns   int
	blocks    [][]float64 // By column, each block's lanes twice over.
	programs  [][]uint32
	additions [][]int
}

// newScreen returns nil where the table's gaps would not fit in float32.
func newScreen(p Problem, k kernel) *screen {
	s := &screen{Problem: p, kernel: k, columns: p.columns()}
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
	s.programs, s.additions = newPrograms(p.Draws, s.columns, 4*turns*k.lanes)
	return s
}

// A heat is one thread's use of a screen, for one exponent at a time.
type heat struct {
	*screen
	p            float64
	power        *power
	terms, cores []float32
	races        [][]float32 // For each block, a race for each count and draw.
}

func (s *screen) newHeat() *heat {
	h := &heat{screen: s, terms: make([]float32, s.columns*turns*s.lanes), cores: make([]float32, len(s.Draws)*turns*s.lanes)}
	for range s.blocks {
		h.races = append(h.races, make([]float32, len(s.programs)*len(s.Draws)*raceVectors*s.lanes))
	}
	return h
}

// run holds every race under the exponent p.
func (h *heat) run(ctx context.Context, p float64) {
	h.p, h.power = p, newPower(p)
	for _, races := range h.races {
		races[0] = float32(math.Inf(1)) // Whose bits are also no class.
		for filled := 1; filled < len(races); {
			filled += copy(races[filled:], races[:filled])
		}
	}
	var pairs pairing
	perCount := len(h.Draws) * raceVectors * h.lanes
	for a := range h.blocks {
		for b := a; b < len(h.blocks) && ctx.Err() == nil; b++ {
			first, last := 0, h.lanes-1
			if a == b {
				first, last = 1, h.lanes/2
			}
			for turn := first; turn <= last; turn += turns {
				if !h.pair(&pairs, a, b, turn) {
					continue
				}
				h.raise(h.terms, h.blocks[a], h.blocks[b][turn:], h.power)
				clear(h.cores)
				for i, program := range h.programs {
					h.fold(h.terms, program, h.cores, h.races[a][i*perCount:], h.races[b][i*perCount:], &pairs)
				}
			}
		}
	}
}

// pair describes the tile that starts at a turn, and reports whether it has any pair.
func (s *screen) pair(pairs *pairing, a, b, first int) (some bool) {
	const infinityBits = 0x7f800000
	for turn := range turns {
		for lane := range s.lanes {
			other := (lane + first + turn) % s.lanes
			pairs.floors[turn][lane], pairs.lanesForB[turn][other] = infinityBits, uint32(lane)
			if i, j := a*s.lanes+lane, b*s.lanes+other; max(i, j) < s.Rows.Rows && s.mayVote(i, j) {
				pairs.floors[turn][lane], some = 0, true
				pairs.classesForA[turn][lane], pairs.classesForB[turn][other] = uint32(s.Truth.ClassOf[j]), uint32(s.Truth.ClassOf[i])
			}
		}
	}
	return some
}

// doubt stands for a class that only float64 can tell.
const doubt = -1

// nearestClasses sets each row's nearest class in one sample, or doubt.
func (h *heat) nearestClasses(classes []int32, count, draw int) {
	const trusted = widestPower - 50
	bound := h.power.relativeError() + 1.01*term.Roundoff*float64(h.additions[count][draw]) // Of a sum's relative error.
	tie := 2 * h.p * metric.TieTolerance
	at := (count*len(h.Draws) + draw) * raceVectors * h.lanes
	for block, races := range h.races {
		race, rows := races[at:][:raceVectors*h.lanes], classes[block*h.lanes:]
		for lane := range min(h.lanes, len(rows)) {
			best, rival := race[raceBest*h.lanes+lane], race[raceRival*h.lanes+lane]
			rows[lane] = doubt
			// Terms that were clamped count for nothing in a sum of the trusted range.
			if best > 1.0/(1<<trusted) && best < 1<<(widestPower-2) && float64(rival)*(1-bound) > float64(best)*(1+bound+tie) {
				rows[lane] = int32(math.Float32bits(race[raceClass*h.lanes+lane]))
			}
		}
	}
}
