package sweep

import (
	"cmp"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/random"
)

// A Draw holds, for each feature count, the rising columns that it takes.
type Draw [][]int

// NewDraw returns the numbered draw of a seed. Each count, in rising order, gets a
// share of its leading columns, rounded down, and at least one.
//
// Every column gets one random key, and each count takes its columns of least key.
// So each sample is uniform and does not depend on the other counts, and yet it has
// nearly all the columns of the sample before it, whose sums serve again.
func NewDraw(seed uint64, number int, counts []int, share float64) Draw {
	source := random.Source(seed, "feature bootstrap", number)
	keys := make([]uint64, counts[len(counts)-1])
	for column := range keys {
		keys[column] = source.Uint64()
	}
	byKey := indices.Sorted(len(keys), func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	draw, taken := make(Draw, len(counts)), make([]bool, len(keys))
	for i, count := range counts {
		size := max(1, int(share*float64(count)*(1+1e-12))) // 0.29 of 100 is not 28.
		clear(taken)
		for at, left := 0, size; left > 0; at++ {
			if byKey[at] < count {
				taken[byKey[at]] = true
				left--
			}
		}
		draw[i] = make([]int, 0, size)
		for column, in := range taken[:count] {
			if in {
				draw[i] = append(draw[i], column)
			}
		}
	}
	return draw
}

// newPrograms returns what accumulate does at each feature count. A program has two
// lists for each draw, each its length and then byte offsets into a tile's terms.
// The first holds the columns that join the draw's running sum: those
// that stay for every later count. The second holds the sample's other columns.
// Nothing is ever subtracted, since at large p one term can dwarf all the others.
//
// additions is, for each count and draw, the most roundings that a term meets.
func newPrograms(draws []Draw, columns, columnBytes int) (programs [][]uint32, additions [][]int) {
	counts := len(draws[0])
	programs, additions = make([][]uint32, counts), make([][]int, counts)
	since := make([]int, columns) // The first count from which a column stays.
	for _, draw := range draws {
		for column := range since {
			since[column] = counts
		}
		for i := counts - 1; i >= 0; i-- {
			for _, column := range draw[i] {
				if since[column] == i+1 {
					since[column] = i
				}
			}
		}
		longest := 0
		for i, sample := range draw {
			var staying, leaving []uint32
			for _, column := range sample {
				if since[column] == i {
					staying = append(staying, uint32(column*columnBytes))
				} else if since[column] > i {
					leaving = append(leaving, uint32(column*columnBytes))
				}
			}
			for _, list := range [][]uint32{staying, leaving} {
				programs[i] = append(append(programs[i], uint32(len(list))), list...)
				longest = max(longest, len(list))
			}
			additions[i] = append(additions[i], longest+i+2)
		}
	}
	return programs, additions
}
