// Package tile estimates the distances between two blocks of sixteen rows in
// float32, and keeps each row's shortlist of nearest candidates. An estimate
// never exceeds the true value by more than Filter.MaxEstimate allows, so a search can
// prove that a row outside a shortlist is no neighbour.
//
// A block stores its rows column by column, one row in each vector lane. In a
// tile the first block's rows are called lanes, and the second's rows.
package tile

import "math"

// Side is the number of rows in a block.
const Side = 16

// MaxCell bounds the size of a block's cells, so that their differences are finite.
const MaxCell = 0x1p100

// A Value is the bits of a non-negative float32. Values order as integers do.
type Value int32

// Limits on values that admit everything and nothing.
const (
	Infinite Value = 0x7f800000
	Closed   Value = -1
)

func valueOf(f float32) Value { return Value(math.Float32bits(f)) }

// Float returns the number that v holds.
func (v Value) Float() float32 { return math.Float32frombits(uint32(v)) }

// Values holds a tile's estimates, at Side*row + lane.
type Values [Side * Side]Value

// Limits holds the greatest value of interest to each row of a block.
type Limits = [Side]Value

// Hits has one bit for each of a tile's values.
type Hits [Side * Side / 64]uint64

// Lanes returns the bits of one row.
func (h *Hits) Lanes(row int) uint16 { return uint16(h[row/4%len(h)] >> (row % 4 * Side)) }

func (h *Hits) ClearRow(row int) { h[row/4%len(h)] &^= (1<<Side - 1) << (row % 4 * Side) }

// Rows returns a bit for each row that has any.
func (h *Hits) Rows() (rows uint32) {
	const low, top, gather = 0x7fff7fff7fff7fff, 0x8000800080008000, 1<<45 | 1<<30 | 1<<15 | 1
	for i, word := range h {
		// The sum carries into the top bit of each non-zero row, and the product lines these up.
		rows |= uint32((word&low+low|word)&top*gather>>60) << (4 * i)
	}
	return rows
}
