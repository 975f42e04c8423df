// Package bootstrap resamples the rows' leave-one-out outcomes. The resamples
// depend on the seed and the units alone, so every setting of a data set meets
// the same ones, and differences between settings are paired. All sums over rows
// are sums of integers: no result depends on their order or on threads.
package bootstrap

import (
	"context"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"weak"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
)

const (
	// Draws is the number of resamples.
	Draws = lanes * blocks

	lanes  = 32 // The resamples of a block, which are summed side by side.
	blocks = 64
	// A table serves one block for every unitsPerTurn units.
	unitsPerTurn = 128
)

// Resamples says how often each resample holds each unit.
//
// Drawing them all afresh would cost far more than using them. So a table of
// fresh resamples serves several blocks, each time turned one step further along
// the units. A turned resample is still exactly multinomial. As the units are in
// no pattern, the scores of two turns have a squared correlation near 1/units, and
// all turns together raise the Monte Carlo variance by about 1/unitsPerTurn at most.
type Resamples struct {
	units  *dataset.Units
	seed   uint64
	blocks [blocks]block
	sizes  []int // The rows in each resample.
}

// A block holds each unit's count in each of lanes resamples.
type block [][lanes]uint8

// latest spares each setting of a data set a draw of its own, and holds no memory.
var latest atomic.Pointer[weak.Pointer[Resamples]]

// Draw returns the resamples of a seed. There is at least one unit, and units do not change.
func Draw(ctx context.Context, units *dataset.Units, seed uint64) *Resamples {
	if last := latest.Load(); last != nil {
		if r := last.Value(); r != nil && r.units == units && r.seed == seed {
			return r
		}
	}
	n := units.Count
	turns := min(blocks, max(1, n/unitsPerTurn))
	tables := make([]block, (blocks+turns-1)/turns)
	for i := range tables {
		tables[i] = make(block, n+turns)
	}
	const parts = lanes / 8
	parallel.Workers(ctx, len(tables)*parts, func() func(int) {
		// One resample at a time stays in the cache, where the whole table would not.
		drawn := make([]uint8, 8*n)
		return func(i int) {
			clear(drawn)
			source := random.Source(seed, "bootstrap", i)
			for counts := range slices.Chunk(drawn, n) {
				resample(counts, source)
			}
			for unit := range n {
				c := (*[8]uint8)(tables[i/parts][unit][i%parts*8:])
				c[0], c[1], c[2], c[3] = drawn[unit], drawn[n+unit], drawn[2*n+unit], drawn[3*n+unit]
				c[4], c[5], c[6], c[7] = drawn[4*n+unit], drawn[5*n+unit], drawn[6*n+unit], drawn[7*n+unit]
			}
		}
	})
	// With its start repeated at its end, each turn of a table is a slice of it.
	for _, table := range tables {
		copy(table[n:], table)
	}
	r := &Resamples{units: units, seed: seed}
	for i := range r.blocks {
		r.blocks[i] = tables[i/turns][i%turns:][:n]
	}
	if r.sizes = slices.Repeat([]int{n}, Draws); n < len(units.Of) {
		set(slices.Sorted(slices.Values(units.Of))).countRows(r.sizes, r.blocks[:])
	}
	latest.Store(new(weak.Make(r)))
	return r
}

// resample draws len(counts) units with replacement. A random word is a fraction,
// and its leading digits in that base are draws. Its last 16 bits stay unused,
// which keeps the relative bias below 2^-16.
func resample(counts []uint8, source *rand.PCG) {
	n := uint64(len(counts))
	digits := 48 / bits.Len64(n)
	for left := len(counts); left > 0; left -= digits {
		fraction := source.Uint64()
		for range min(digits, left) {
			var unit uint64
			unit, fraction = bits.Mul64(fraction, n)
			counts[unit]++
		}
	}
}

// A set lists the units of some rows, once for each row.
type set []int32

func (r *Resamples) set(rows ...[]int32) set {
	s := slices.Concat(rows...)
	for i, row := range s {
		s[i] = r.units.Of[row]
	}
	if r.units.Count > 1<<15 { // The table outgrows the cache, so read it in order.
		slices.Sort(s)
	}
	return s
}

// countRows sets sizes to the set's number of rows in each resample of some blocks.
//
// It adds eight counts at a time as the bytes of a word. A count passes 31 with a
// probability below 1e-35, so a byte holds the sum of 8, and 16 bits that of 2048.
func (s set) countRows(sizes []int, some []block) {
	const evenBytes = 0x00ff00ff00ff00ff
	clear(sizes)
	// Neighbouring turns read nearly the same memory, so blocks are the inner loop.
	for chunk := range slices.Chunk(s, 2048) {
		for i, b := range some {
			var even, odd [lanes / 8]uint64
			for from := 0; from < len(chunk); from += 8 {
				var w0, w1, w2, w3 uint64
				for _, unit := range chunk[from:min(from+8, len(chunk))] {
					c := &b[unit]
					w0 += binary.LittleEndian.Uint64(c[0:])
					w1 += binary.LittleEndian.Uint64(c[8:])
					w2 += binary.LittleEndian.Uint64(c[16:])
					w3 += binary.LittleEndian.Uint64(c[24:])
				}
				even[0], odd[0] = even[0]+w0&evenBytes, odd[0]+w0>>8&evenBytes
				even[1], odd[1] = even[1]+w1&evenBytes, odd[1]+w1>>8&evenBytes
				even[2], odd[2] = even[2]+w2&evenBytes, odd[2]+w2>>8&evenBytes
				even[3], odd[3] = even[3]+w3&evenBytes, odd[3]+w3>>8&evenBytes
			}
			for word := range even {
				t, e, o := (*[8]int)(sizes[i*lanes+8*word:]), even[word], odd[word]
				t[0], t[2], t[4], t[6] = t[0]+int(uint16(e)), t[2]+int(uint16(e>>16)), t[4]+int(uint16(e>>32)), t[6]+int(e>>48)
				t[1], t[3], t[5], t[7] = t[1]+int(uint16(o)), t[3]+int(uint16(o>>16)), t[5]+int(uint16(o>>32)), t[7]+int(o>>48)
			}
		}
	}
}
