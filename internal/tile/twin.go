package tile

import "math"

// This file holds the portable twins of the kernels. They keep the same bounds
// as the assembly, but not the same bits.

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// raise returns a term from a table, for the gap between a lane's cell and another.
func (l *powerLookup) raise(lane, other float32) float32 {
	gap := max(valueOf(abs(lane-other)-abs(lane)*blur), 0)
	return l[uint16(gap>>lookupShift)]
}

// addColumn adds one column's terms between the lanes and the cells in others.
func addColumn(t term, lookup *powerLookup, sums, lanes, others *vector) {
	switch t {
	case one:
		for i, lane := range lanes {
			sums[i] += abs(lane - others[i])
		}
	case two:
		for i, lane := range lanes {
			gap := lane - others[i]
			sums[i] += gap * gap
		}
	case four:
		for i, lane := range lanes {
			square := (lane - others[i]) * (lane - others[i])
			sums[i] += square * square
		}
	case ten:
		for i, lane := range lanes {
			gap := lane - others[i]
			fifth := gap * gap * (gap * gap) * gap
			sums[i] += fifth * fifth
		}
	case maximum:
		for i, lane := range lanes {
			sums[i] = max(valueOf(sums[i]), valueOf(abs(lane-others[i]))).Float()
		}
	default:
		for i, lane := range lanes {
			sums[i] += lookup.raise(lane, others[i])
		}
	}
}

func sumGo(t term, lookup *powerLookup, values, earlier *Values, lanes, rows []float32) {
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
		sum := sums[(row-lane)&(Side-1)][lane]
		if t == maximum {
			values[i] = max(earlier[i], valueOf(sum))
		} else {
			values[i] = valueOf(earlier[i].Float() + sum)
		}
	}
}

func touchesGo(t term, lookup *powerLookup, lanes, box []float32, limits *Limits, shrink float32) bool {
	var sums, nearest vector
	for j := range len(box) / 2 {
		column := (*vector)(lanes[Side*j:])
		for i, lane := range column {
			nearest[i] = min(max(lane, box[2*j]), box[2*j+1])
		}
		addColumn(t, lookup, &sums, column, &nearest)
	}
	for i, sum := range sums {
		if valueOf(sum*shrink) <= limits[i] {
			return true
		}
	}
	return false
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
