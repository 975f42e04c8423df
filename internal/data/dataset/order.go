package dataset

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	"whichnorm/internal/numeric/gridsum"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// Units numbers the things that are resampled: groups, or rows where there are none.
type Units struct {
	Of    []int32 // Each row's unit.
	Count int
}

// PerClass counts the units that hold a row of each class.
func (u *Units) PerClass(truth Label) []int {
	pairs := make([]int64, len(u.Of))
	for row, unit := range u.Of {
		pairs[row] = int64(truth.ClassOf[row])<<32 | int64(unit)
	}
	slices.Sort(pairs)
	counts := make([]int, len(truth.Classes))
	for _, pair := range slices.Compact(pairs) {
		counts[pair>>32]++
	}
	return counts
}

// Sums adds up each row's value within so many batches of whole units, or within each unit
// if there are fewer. The order of the rows changes no bit.
func (u *Units) Sums(values []float64, batches int) []float64 {
	largest := 0.0
	for _, v := range values {
		largest = max(largest, math.Abs(v))
	}
	sums := slices.Repeat([]gridsum.Sum{gridsum.New(len(values), largest)}, min(batches, u.Count))
	for row, v := range values {
		sums[uint32(u.Of[row])%uint32(len(sums))].Add(v)
	}
	totals := make([]float64, len(sums))
	for i, sum := range sums {
		totals[i] = sum.Total()
	}
	return totals
}

// Order numbers the units by their content, so that shuffling the rows or the
// columns of a table, or renaming its groups, leaves each with its number. Units
// that nothing tells apart have the same outcomes, and may swap numbers.
func Order(ctx context.Context, features *matrix.Dense, labels Labels, groups Groups) *Units {
	signatures := rowSignatures(ctx, features, labels, groups)
	type unit struct {
		signature uint64
		id        int32
	}
	var units []unit
	idOf := groups
	if len(groups) == 0 {
		idOf = make([]int32, features.Rows)
		for row := range idOf {
			idOf[row] = int32(row)
		}
	}
	totals := groupTotals(signatures, idOf)
	seen := make([]bool, len(totals))
	for _, id := range idOf {
		if !seen[id] {
			seen[id] = true
			units = append(units, unit{totals[id], id})
		}
	}
	slices.SortFunc(units, func(a, b unit) int { return cmp.Compare(a.signature, b.signature) })
	// Sorting puts copies side by side, and Draw needs an order with no pattern.
	random.New(0, "bootstrap order").Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	numberOf := make([]int32, len(totals))
	for number, u := range units {
		numberOf[u.id] = int32(number)
	}
	ordered := &Units{Of: make([]int32, features.Rows), Count: len(units)}
	for row, id := range idOf {
		ordered.Of[row] = numberOf[id]
	}
	return ordered
}

// maxRounds bounds the refinement. Tables settle in one to three rounds; only one
// that encodes a long chain, such as a banded matrix, would need more.
const maxRounds = 32

// rowSignatures hashes each row by colour refinement. A column has no name, so it
// is known by its cells and their rows' signatures, and a row by its cells and
// their columns'. Rounds go on while they tell more rows apart. All hashes are
// combined by addition, which ignores order.
func rowSignatures(ctx context.Context, features *matrix.Dense, labels Labels, groups Groups) []uint64 {
	rows := make([]uint64, features.Rows)
	for _, label := range labels {
		for row, class := range label.ClassOf {
			rows[row] = mix(rows[row], uint64(class))
		}
		for row, value := range label.Values {
			rows[row] = mix(rows[row], math.Float64bits(value+0))
		}
	}
	for round, told := 0, 0; round < maxRounds && told < len(rows); round++ {
		if len(groups) > 0 {
			totals := groupTotals(rows, groups)
			for row, group := range groups {
				rows[row] = mix(rows[row], totals[group])
			}
		}
		columns := columnSignatures(ctx, features, rows)
		for row, total := range rowTotals(ctx, features, columns) {
			rows[row] = mix(rows[row], total)
		}
		before := told
		if told = len(slices.Compact(slices.Sorted(slices.Values(rows)))); told == before {
			break
		}
	}
	return rows
}

// rowTotals hashes each row by its cells and their columns' signatures. A sparse matrix, whose
// other cells must be 0, gets the hashes of its dense form.
func rowTotals(ctx context.Context, features *matrix.Dense, columns []uint64) []uint64 {
	totals := make([]uint64, features.Rows)
	var zeros uint64
	for _, column := range columns {
		zeros += mix(column, 0)
	}
	parallel.Ranges(ctx, len(totals), signatureChunk(features), func(from, to int) {
		for row := from; row < to; row++ {
			var total uint64
			if features.Sparse == nil {
				for j, x := range features.Row(row) {
					total += mix(columns[j], math.Float64bits(x+0))
				}
			} else {
				listed, values := features.Listed(row)
				for at, j := range listed {
					total += mix(columns[j], math.Float64bits(values[at])) - mix(columns[j], 0)
				}
				total += zeros
			}
			totals[row] = total
		}
	})
	return totals
}

// columnSignatures hashes each column by its cells and their rows' signatures.
func columnSignatures(ctx context.Context, features *matrix.Dense, rows []uint64) []uint64 {
	if features.Sparse != nil {
		return rowTotals(ctx, features.Transposed(), rows)
	}
	columns := make([]uint64, features.Cols)
	var merging sync.Mutex
	parallel.Ranges(ctx, len(rows), signatureChunk(features), func(from, to int) {
		part := make([]uint64, len(columns))
		for row := from; row < to; row++ {
			for j, x := range features.Row(row) {
				part[j] += mix(rows[row], math.Float64bits(x+0))
			}
		}
		merging.Lock()
		defer merging.Unlock()
		for j := range columns {
			columns[j] += part[j]
		}
	})
	return columns
}

func signatureChunk(features *matrix.Dense) int { return max(64, (1<<17)/(features.Cols+1)) }

func groupTotals(signatures []uint64, groupOf []int32) []uint64 {
	if len(groupOf) == 0 {
		return nil
	}
	totals := make([]uint64, slices.Max(groupOf)+1)
	for row, group := range groupOf {
		totals[group] += mix(signatures[row], 0)
	}
	return totals
}

// mix hashes an ordered pair by folding two wide products.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1342543de82ef95)
	high, low = bits.Mul64(high^low, 0xbf58476d1ce4e5b9)
	return high ^ low
}

// MarshalBinary gives equal bytes for equal units.
func (u *Units) MarshalBinary() ([]byte, error) {
	return packed.Append(packed.Append(nil, []int64{int64(u.Count)}), u.Of), nil
}

func (u *Units) UnmarshalBinary(data []byte) error {
	r := packed.Reader{Data: data}
	count, of := packed.Read[int64](&r), packed.Read[int32](&r)
	if r.Err != nil || len(count) != 1 {
		return errors.New("dataset: the stored units are damaged")
	}
	*u = Units{Of: of, Count: int(count[0])}
	return nil
}
