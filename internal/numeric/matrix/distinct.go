package matrix

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// Distinct numbers the different rows of m from 0, in order of first
// appearance. It returns each row's number and each number's first row. Where
// groups is not nil, rows of different groups count as different.
func Distinct(ctx context.Context, m *Dense, groups []int32) (numberOf, firstRow []int32) {
	hashes := packed.Make[uint64](m.Rows)
	parallel.Ranges(ctx, m.Rows, 1+(1<<16)/(m.Cols+1), func(from, to int) {
		for i := from; i < to; i++ {
			var seed uint64
			if groups != nil {
				seed = uint64(groups[i])
			}
			for _, column := range m.listedColumns(i) {
				seed = mix(seed, uint64(column))
			}
			hashes[i] = hashRow(m.Stored(i), seed)
		}
	})
	// An open-addressed table of numbers plus one is five times quicker than a map.
	slots := packed.Make[int32](1 << bits.Len(uint(2*m.Rows)))
	mask := uint64(len(slots) - 1)
	numberOf, firstRow = packed.Make[int32](m.Rows), packed.Make[int32](m.Rows)[:0]
	for i, hash := range hashes {
		slot := hash & mask
		for ; slots[slot] != 0; slot = (slot + 1) & mask {
			first := int(firstRow[slots[slot]-1])
			if hashes[first] == hash && (groups == nil || groups[first] == groups[i]) &&
				slices.Equal(m.Stored(first), m.Stored(i)) && slices.Equal(m.listedColumns(first), m.listedColumns(i)) {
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

func (m *Dense) listedColumns(i int) (columns []int32) {
	if m.Sparse != nil {
		columns, _ = m.Listed(i)
	}
	return columns
}

func hashRow(row []float64, hash uint64) uint64 {
	// Adding 0 turns -0 into 0, which it equals. Four cells share one link of the chain.
	cell := func(j int) uint64 { return math.Float64bits(row[j] + 0) }
	for ; len(row) >= 4; row = row[4:] {
		hash = mix(hash, mix(cell(0), cell(1))) ^ mix(cell(2), cell(3))
	}
	for j := range row {
		hash = mix(hash, cell(j))
	}
	return hash
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1342543de82ef95)
	return high ^ low
}
