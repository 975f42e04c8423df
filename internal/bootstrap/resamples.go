// Package bootstrap resamples the rows' leave-one-out outcomes. The resamples
// depend on the seed and the units alone, so every setting of a data set meets
// the same ones, and differences between settings are paired. All sums over rows
// are sums of integers: no result depends on their order or on threads.
package bootstrap

import (
	"encoding/binary"
	"slices"

	"whichnorm/internal/parallel"
	"whichnorm/internal/random"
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
// fresh resamples serves several blocks, each time turned by another offset along
// the units. A turned resample is still exactly multinomial. As the units are in
// no pattern, the scores of two turns have a squared correlation near 1/units, and
// all turns together raise the Monte Carlo variance by about 1/unitsPerTurn at most.
type Resamples struct {
	units  *Units
	tables [][]counts
}

// counts holds one unit's count in each resample of a block.
type counts [lanes]uint8

// Draw returns the resamples of a seed. There is at least one unit.
func Draw(units *Units, seed uint64) *Resamples {
	turns := max(1, units.Count/unitsPerTurn)
	r := &Resamples{units: units, tables: make([][]counts, (blocks+turns-1)/turns)}
	parallel.For(len(r.tables), func(i int) {
		table, source := make([]counts, units.Count), random.Source(seed, "bootstrap", i)
		for range table {
			for lane := 0; lane < lanes; lane += 2 {
				// 32 bits pick a unit, with a relative bias below units/2^32.
				word, n := source.Uint64(), uint64(len(table))
				table[word>>32*n>>32][lane]++
				table[uint64(uint32(word))*n>>32][lane+1]++
			}
		}
		r.tables[i] = table
	})
	return r
}

// A block is lanes resamples: a table, turned.
type block struct {
	table  []counts
	offset int
}

func (r *Resamples) block(i int) block {
	turns := (blocks + len(r.tables) - 1) / len(r.tables)
	return block{r.tables[i/turns], i % turns * (r.units.Count / turns)}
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

// sizes holds a set's number of rows in each resample of a block.
type sizes [lanes]int

// sizes adds eight counts at a time as the bytes of a word. A count passes 31 with
// a probability below 1e-35, so a byte holds the sum of 8, and 16 bits that of 2048.
func (b block) sizes(s set) (total sizes) {
	const evenBytes = 0x00ff00ff00ff00ff
	n := len(b.table)
	for len(s) > 0 {
		var even, odd [lanes / 8]uint64
		for rounds := 0; rounds < 256 && len(s) > 0; rounds++ {
			var w0, w1, w2, w3 uint64
			take := min(8, len(s))
			for _, unit := range s[:take] {
				i := int(unit) + b.offset - n
				c := &b.table[i+n&(i>>63)] // Wraps round without a branch.
				w0 += binary.LittleEndian.Uint64(c[0:])
				w1 += binary.LittleEndian.Uint64(c[8:])
				w2 += binary.LittleEndian.Uint64(c[16:])
				w3 += binary.LittleEndian.Uint64(c[24:])
			}
			s = s[take:]
			even[0], odd[0] = even[0]+w0&evenBytes, odd[0]+w0>>8&evenBytes
			even[1], odd[1] = even[1]+w1&evenBytes, odd[1]+w1>>8&evenBytes
			even[2], odd[2] = even[2]+w2&evenBytes, odd[2]+w2>>8&evenBytes
			even[3], odd[3] = even[3]+w3&evenBytes, odd[3]+w3>>8&evenBytes
		}
		for pair := range lanes / 2 {
			total[2*pair] += int(uint16(even[pair/4] >> (pair % 4 * 16)))
			total[2*pair+1] += int(uint16(odd[pair/4] >> (pair % 4 * 16)))
		}
	}
	return total
}
