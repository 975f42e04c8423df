// Package tile estimates the distances between two blocks of sixteen rows in
// float32, and keeps each row's shortlist of nearest candidates. An estimate
// never exceeds the true value by more than Filter.Reach allows, so a search can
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
