package concentration

import (
	"math"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/term"
)

const (
	// The kernels see data scaled so that no gap passes 2^term.WidestGapLog. The tenth
	// powers of a chunk of this many columns then just fit in float32.
	chunkColumns = 32
	// maxP is the greatest finite exponent that leaves enough of float32's range.
	maxP = 10
	// sumError bounds the relative error of an estimated sum: that of a steep term, the
	// rounding of its gap, and a chunk's additions in float32.
	sumError = 4*term.TableError + (3+maxP+chunkColumns)*term.Roundoff
)

// A norm says how the kernels estimate one l_p distance.
type norm struct {
	metric.Distance
	degree       float64 // The power of the distance that a sum is.
	term         term.Kind
	root         root
	terms, roots term.Table // Where term and root need them.
	// anyRoot is set where no kernel takes this root, so metric.Powers must.
	anyRoot bool
	// Before their root is taken, sums are scaled to at most ceiling.
	ceiling float64
	// lost bounds what one term loses to underflow.
	lost float64
}

var ownRoots = map[float64]root{0.01: rootHundredth, 0.1: rootTenth, 0.5: rootSquare, 1: rootPlain}

// newNorm returns nil for a distance that the kernels do not cover.
func newNorm(d metric.Distance) *norm {
	n := &norm{Distance: d, term: term.Of(d.P), degree: d.P, ceiling: 1, lost: 0x1p-126}
	own := n.term != term.Power
	if d.Family != metric.FamilyLp || !own && d.P > maxP {
		return nil
	}
	if !own && d.P > term.MaxTableP {
		n.term, n.terms = steep, term.NewGapTable(d.P/4)
	} else if !own {
		n.term, n.terms = term.Power, term.NewGapTable(d.P)
		if d.P > 1 { // Smaller exponents never meet a gap below the table.
			n.lost = max(math.Exp2(8*d.P-126), math.Exp2(d.P*term.LeastGapLog))
		}
	}
	if n.term == term.Max {
		n.degree = 1
	}
	if n.root, own = ownRoots[n.degree]; n.degree > 1 {
		n.root, n.roots, n.ceiling = rootTable, term.NewRootTable(1/d.P), 0x1p126
	} else {
		n.anyRoot = !own
	}
	return n
}
