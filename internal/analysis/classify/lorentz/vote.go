package lorentz

// A Curve holds, at index k-1, the number of rows that the first k pairs get right.
type Curve []int

// BestK returns the number of pairs that gets most right, and the largest of several.
func (c Curve) BestK() int {
	best := len(c)
	for k := len(c); k > 0; k-- {
		if c[k-1] > c[best-1] {
			best = k
		}
	}
	return best
}

// A Poll counts the pairs' votes. It holds each class's tally: its votes,
// then a bit for each pair that cast one, the best pair's highest, then the class.
// So a tie goes to the tied class that the best pair among them chose.
type Poll []uint64

const tallyClassMask = 1<<32 - 1

// NewPoll returns a poll among the given number of classes.
func NewPoll(classes int) Poll { return make(Poll, classes) }

// Count adds one row to a curve. Pair k labelled it labels[k*stride].
func (p Poll) Count(curve Curve, labels []uint64, stride int, truth int32) {
	var leader uint64
	pairBit := uint64(1) << (32 + MaxPairs)
	for k := range curve {
		class := labels[k*stride]
		pairBit >>= 1
		tally := p[class] + 1<<(32+MaxPairs) + pairBit
		p[class] = tally
		leader = max(leader, tally|class)
		curve[k] += int(((leader&tallyClassMask ^ uint64(truth)) - 1) >> 63) // 1 if they are equal.
	}
	if len(p) == 2 {
		p[0], p[1] = 0, 0
		return
	}
	for k := range curve {
		p[labels[k*stride]] = 0
	}
}
