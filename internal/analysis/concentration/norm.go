package concentration

import (
	"math"

	"whichnorm/internal/search/metric"
)

const (
	// The kernels see data scaled so that no gap passes 2^widestGapLog. A chunk's
	// tenth powers then just fit in float32.
	widestGapLog = 12
	chunkColumns = 32
	// A table of terms takes gaps below 2^leastGapLog for 0.
	leastGapLog = -39
	// maxTableP is the greatest exponent that a powerTable's series follows.
	maxTableP = 4
	// maxP is the greatest finite exponent that leaves enough of float32's range.
	maxP = 10
	// sumError bounds the relative error of an estimated sum: a chunk's additions
	// in float32, and the error of each term.
	sumError = 1e-5
)

// A norm says how the kernels estimate one l_p distance.
type norm struct {
	metric.Distance
	degree       float64 // The power of the distance that a sum is.
	term         term
	root         root
	terms, roots powerTable // Where term and root need them.
	// anyRoot is set where no kernel takes this root, so metric.Powers must.
	anyRoot bool
	// Before their root is taken, sums are scaled to at most ceiling.
	ceiling float64
	// lost bounds what one term loses to underflow.
	lost float64
}

var (
	ownTerms = map[float64]term{0.5: termRoot, 1: termOne, 2: termTwo, 4: termFour, 10: termTen, math.Inf(1): termMax}
	ownRoots = map[float64]root{0.01: rootHundredth, 0.1: rootTenth, 0.5: rootSquare, 1: rootPlain}
)

// newNorm returns nil for a distance that the kernels do not cover.
func newNorm(d metric.Distance) *norm {
	n := &norm{Distance: d, degree: d.P, ceiling: 1, lost: 0x1p-126}
	var own bool
	if n.term, own = ownTerms[d.P]; d.Family != metric.FamilyLp || !own && d.P > maxP {
		return nil
	}
	if !own && d.P > maxTableP {
		n.term, n.terms = termSteep, newTermTable(d.P/4)
	} else if !own {
		n.term, n.terms = termTable, newTermTable(d.P)
		if d.P > 1 { // Smaller exponents never meet a gap below the table.
			n.lost = max(math.Exp2(8*d.P-126), math.Exp2(d.P*leastGapLog))
		}
	}
	if n.term == termMax {
		n.degree = 1
	}
	if n.root, own = ownRoots[n.degree]; n.degree > 1 {
		n.root, n.roots, n.ceiling = rootTable, newRootTable(1/d.P), 0x1p126
	} else {
		n.anyRoot = !own
	}
	return n
}
