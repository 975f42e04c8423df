package tile

import (
	"math"

	"whichnorm/internal/search/term"
)

// This file holds the portable twins of the kernels. They keep the same bounds
// as the assembly, but not the same bits.

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// raise returns a term from a table, for the gap between a lane's cell and another.
func (l *powerLookup) raise(lane, other float32) float32 {
	gap := max(valueOf(abs(lane-other)-abs(lane)*allowance), 0)
	return l[uint16(gap>>lookupShift)]
}

// addColumn adds one column's terms between the lanes and the cells in others.
func addColumn(t term.Kind, lookup *powerLookup, sums, lanes, others *vector) {
	switch t {
	case term.One:
		for i, lane := range lanes {
			sums[i] += abs(lane - others[i])
		}
	case term.Two:
		for i, lane := range lanes {
			gap := lane - others[i]
			sums[i] += gap * gap
		}
	case term.Four:
		for i, lane := range lanes {
			square := (lane - others[i]) * (lane - others[i])
			sums[i] += square * square
		}
	case term.Ten:
		for i, lane := range lanes {
			gap := lane - others[i]
			fifth := gap * gap * (gap * gap) * gap
			sums[i] += fifth * fifth
		}
	case term.Max:
		for i, lane := range lanes {
			sums[i] = max(valueOf(sums[i]), valueOf(abs(lane-others[i]))).Float()
		}
	default:
		for i, lane := range lanes {
			sums[i] += lookup.raise(lane, others[i])
		}
	}
}

type sumTwin func(t term.Kind, lookup *powerLookup, values, earlier *Values, lanes, rows []float32)

func sumGo(t term.Kind, lookup *powerLookup, values, earlier *Values, lanes, rows []float32) {
	// Each turn pairs lane i with row i+turn, so that both sides are vectors.
	var sums [Side]vector
	var twice [2 * Side]float32
	for j := 0; j < len(lanes); j += Side {
		*(*vector)(twice[:]), *(*vector)(twice[Side:]) = vector(rows[j:]), vector(rows[j:])
		for turn := range sums {
			addColumn(t, lookup, &sums[turn], (*vector)(lanes[j:]), (*vector)(twice[turn:]))
		}
	}
	for i := range values {
		row, lane := i/Side, i%Side
		values[i] = extend(t, earlier[i], sums[(row-lane)&(Side-1)][lane])
	}
}

// extend adds a chunk's sum to the value of the earlier chunks.
func extend(t term.Kind, earlier Value, sum float32) Value {
	if t == term.Max {
		return max(earlier, valueOf(sum))
	}
	return valueOf(earlier.Float() + sum)
}

func sumBoxesGo(t term.Kind, lookup *powerLookup, values, earlier *Values, lanes, boxes []float32) {
	for box := range Side {
		var sums, nearest vector
		for j := 0; j < len(lanes); j += Side {
			column, least, greatest := (*vector)(lanes[j:]), boxes[2*j+box], boxes[2*j+Side+box]
			for i, lane := range column {
				nearest[i] = min(max(lane, least), greatest)
			}
			addColumn(t, lookup, &sums, column, &nearest)
		}
		for lane, sum := range sums {
			values[Side*box+lane] = extend(t, earlier[Side*box+lane], sum)
		}
	}
}

func sumStripsGo(t term.Kind, lookup *powerLookup, strips []Strip, marks *Hits, lanes, blocks []float32, limits *Limits) []Strip {
	for mark := range Side * Side {
		if marks[mark/64]>>(mark%64)&1 == 0 {
			continue
		}
		var sums vector
		for j, block := 0, blocks[mark/Side*len(lanes):]; j < len(lanes); j += Side {
			lane := term.Splat(lanes[j+mark%Side])
			addColumn(t, lookup, &sums, &lane, (*vector)(block[j:]))
		}
		strip := Strip{Mark: uint32(mark)}
		for i, sum := range sums {
			if strip.Values[i] = valueOf(sum); strip.Values[i] <= limits[mark%Side] {
				strip.Within |= 1 << i
			}
		}
		if strip.Within != 0 {
			strips = append(strips, strip)
		}
	}
	return strips
}

// roundGo also takes an odd number of columns.
func roundGo(rounded []int32, block []float32, factors *vector, squares *[Side]int32, moved *vector) {
	for i, cell := range block {
		lane, column := i%Side, i/Side
		exact := float32(cell * factors[lane])
		whole := int32(math.RoundToEven(float64(exact)))
		squares[lane] += whole * whole
		moved[lane] += (exact - float32(whole)) * (exact - float32(whole))
		rounded[column/2*Side+lane] |= whole & 0xffff << (column % 2 * 16)
	}
}

func productGo(values *Values, lanes, rows []int32) {
	squares := len(lanes) - Side
	for i := range values {
		row, lane := i/Side, i%Side
		var product int32
		for j := 0; j < squares; j += Side {
			a, b := lanes[j+lane], rows[j+row]
			product += int32(int16(a))*int32(int16(b)) + (a>>16)*(b>>16)
		}
		values[i] = valueOf(float32(lanes[squares+lane] + rows[squares+row] - 2*product))
	}
}

// hitsGo compares value i with the limit numbered i>>shift, modulo Side.
func hitsGo(values *Values, limits *Limits, shift uint, hits *Hits) bool {
	var found Hits
	for i, v := range values {
		if v <= limits[i>>shift%Side] {
			if hits == nil {
				return true
			}
			found[i/64] |= 1 << (i % 64)
		}
	}
	if hits != nil {
		*hits = found
	}
	return found != Hits{}
}

func (s *Shortlists) insertGo(offers []Offer) {
	for _, offer := range offers {
		list := s.List(offer.List)
		i := len(list) - 1
		if offer.Entry >= list[i] {
			continue
		}
		for ; i > 0 && list[i-1] > offer.Entry; i-- {
			list[i] = list[i-1]
		}
		list[i] = offer.Entry
		limit := &s.Limits[offer.List]
		*limit = min(*limit, list[len(list)-1].Value())
		if ranked := list[s.Rank-1]; ranked != Vacant {
			*limit = min(*limit, valueOf(ranked.Value().Float()*s.Slack))
		}
	}
}
