package matrix

import (
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/parallel"
)

// Distinct numbers the different rows of m from 0, in order of first
// appearance. It returns each row's number and each number's first row. Where
// groups is not nil, rows of different groups count as different.
func Distinct(m *Dense, groups []int32) (numberOf, firstRow []int32) {
	hashes := make([]uint64, m.Rows)
	parallel.Ranges(m.Rows, 1+(1<<16)/(m.Cols+1), func(from, to int) {
		for i := from; i < to; i++ {
			var seed uint64
			if groups != nil {
				seed = uint64(groups[i])
			}
			hashes[i] = hashRow(m.Row(i), seed)
		}
	})
	// An open-addressed table of numbers plus one is five times quicker than a map.
	slots := make([]int32, 1<<bits.Len(uint(2*m.Rows)))
	mask := uint64(len(slots) - 1)
	numberOf, firstRow = make([]int32, m.Rows), make([]int32, 0, m.Rows)
	for i, hash := range hashes {
		slot := hash & mask
		for ; slots[slot] != 0; slot = (slot + 1) & mask {
			first := int(firstRow[slots[slot]-1])
			if hashes[first] == hash && (groups == nil || groups[first] == groups[i]) && slices.Equal(m.Row(first), m.Row(i)) {
				break
			}
		}
		if slots[slot] == 0 {
			firstRow = append(firstRow, int32(i))
			slots[slot] = int32(len(firstRow))
		}
		numberOf[i] = slots[slot] - 1
	}
	return numberOf, firstRow
}

func hashRow(row []float64, hash uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	for _, v := range row {
		// Adding 0 turns -0 into 0, which it equals.
		high, low := bits.Mul64((hash+golden)^math.Float64bits(v+0), 0xd1342543de82ef95)
		hash = high ^ low
	}
	return hash
}
