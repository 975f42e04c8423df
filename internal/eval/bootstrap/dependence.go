package bootstrap

import (
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/data/dataset"
)

// Voters returns the rows that vote for a row under one setting. It may reuse dst.
type Voters func(dst []int32, row int) []int32

// Pairs holds, once each, the pairs of rows in which either votes for the other.
type Pairs struct {
	start  []int   // Row i's partners are higher[start[i]:start[i+1]].
	higher []int32 // Each pair is listed under its lower row.
}

// NewPairs returns the pairs among so many rows.
func NewPairs(rows int, votersOf Voters) *Pairs {
	var voters []int32
	eachRow := func(visit func(row int32)) {
		for row := range rows {
			voters = votersOf(voters[:0], row)
			visit(int32(row))
		}
	}
	// A counting sort. end[i] rises from the start of row i's partners to their end.
	end := make([]int, rows+1)
	eachRow(func(row int32) {
		for _, voter := range voters {
			end[lower(row, voter)+1]++
		}
	})
	for i := range rows {
		end[i+1] += end[i]
	}
	higher := make([]int32, end[rows])
	eachRow(func(row int32) {
		for _, voter := range voters {
			low := lower(row, voter)
			higher[end[low]] = row ^ voter ^ low
			end[low]++
		}
	})
	// Drop repeats in place, while end turns into the starts of what is kept.
	lastSeenBy := slices.Repeat([]int32{-1}, rows)
	from, kept := 0, 0
	for row := range int32(rows) {
		partners := higher[from:end[row]]
		from, end[row] = end[row], kept
		for _, partner := range partners {
			higher[kept] = partner
			kept += int(uint32(lastSeenBy[partner]-row) >> 31) // 1 unless this row has seen it.
			lastSeenBy[partner] = row
		}
	}
	end[rows] = kept
	return &Pairs{start: end, higher: higher[:kept]}
}

// lower is min without a branch, which would be mispredicted half of the time:
// the compiler uses no conditional move for a value that becomes an index.
func lower(a, b int32) int32 { return b + (a-b)&((a-b)>>31) }

// LeastWidening is about the true factor on random labels. The estimate from pairs
// is noisy, and misses rows that only share a voter, as many do in high dimensions.
const LeastWidening = 1.25

// Widening returns sqrt(V/V0), the factor by which a resampled spread falls short
// because neighbours vote on each other. e holds the rows' centred outcomes.
// V0 is the sum over units of
// their total e squared, and V = V0 + Σ e_i e_j over the ordered pairs. The factor
// is at least LeastWidening.
func Widening(e []float64, units *dataset.Units, pairs *Pairs) float64 {
	var largest float64
	for _, v := range e {
		if math.Abs(v) > largest {
			largest = math.Abs(v)
		}
	}
	if largest == 0 {
		return LeastWidening
	}
	fixed, unitTotals := make([]int32, len(e)), make([]int64, units.Count)
	for row, v := range e {
		fixed[row] = int32(v / largest * (1 << 30))
		unitTotals[units.Of[row]] += int64(fixed[row])
	}
	var own, across productSum
	for _, total := range unitTotals {
		own.add(total, total)
	}
	for row, v := range fixed {
		var partners int64
		for _, partner := range pairs.higher[pairs.start[row]:pairs.start[row+1]] {
			partners += int64(fixed[partner])
		}
		across.add(int64(v), partners)
	}
	if own.value() == 0 || across.high < 0 {
		return LeastWidening
	}
	return max(LeastWidening, math.Sqrt(1+2*across.value()/own.value()))
}

// productSum is an exact sum of products, in 128 bits.
type productSum struct {
	high int64
	low  uint64
}

func (s *productSum) add(a, b int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	var carry uint64
	s.low, carry = bits.Add64(s.low, low, 0)
	s.high += int64(high+carry) - a>>63&b - b>>63&a // The last terms make the product signed.
}

func (s productSum) value() float64 { return float64(s.high)*0x1p64 + float64(s.low) }
