package knn

import (
	"math/bits"
	"slices"

	"whichnorm/internal/search/tile"
)

// A tile's value i belongs to lane i>>byLane and row i>>byRow, modulo tile.Side.
const (
	byLane = 0
	byRow  = 4
)

// appendOffers turns a tile's hits into offers of the rows of a block. They go to
// the other side of the tile: the lists from firstList on, of rows in the given groups.
func (l *layout) appendOffers(offers []tile.Offer, block int, values *tile.Values, hits *tile.Hits, side uint, firstList int, groups *[tile.Side]int32) []tile.Offer {
	rows, rowGroups := blockOf(l.rows, block), blockOf(l.groups, block)
	offers = slices.Grow(offers, len(values))
	room := (*[len(values)]tile.Offer)(offers[len(offers):cap(offers)])
	count, otherSide := 0, (byRow-side)&7
	for word, set := range hits {
		for ; set != 0; set &= set - 1 {
			i := uint8(word*64 + bits.TrailingZeros64(set))
			own, other := i>>(side&7)%tile.Side, i>>otherSide%tile.Side
			if rows[other] >= 0 && rowGroups[other] != groups[own] {
				room[uint8(count)] = tile.Offer{Entry: tile.NewEntry(values[i], rows[other]), List: firstList + int(own)}
				count++
			}
		}
	}
	return offers[:len(offers)+count]
}

// appendStripOffers is appendOffers for strips, whose blocks count from the given one.
func (l *layout) appendStripOffers(offers []tile.Offer, block int, strips []tile.Strip, firstList int, groups *[tile.Side]int32) []tile.Offer {
	for i := range strips {
		strip := &strips[i]
		lane, firstSlot := strip.Mark%tile.Side, (block+int(strip.Mark/tile.Side))*tile.Side
		for set := strip.Within; set != 0; set &= set - 1 {
			other := bits.TrailingZeros32(set) % tile.Side
			if row := l.rows[firstSlot+other]; row >= 0 && l.groups[firstSlot+other] != groups[lane] {
				offers = append(offers, tile.Offer{Entry: tile.NewEntry(strip.Values[other], row), List: firstList + int(lane)})
			}
		}
	}
	return offers
}
