package intake

import (
	"math"
	"slices"
)

const (
	fewestSerials = 10    // It takes this many values to tell serial numbers from chance,
	manyRows      = 50    // and this many where they have gaps or start anywhere.
	leastBunched  = 1000  // Smaller numbers lie in tight runs for want of room.
	leastLong     = 10000 // Few measurements are whole numbers of five digits that all differ.
)

// wholeNumbers sums up a column of whole numbers, whatever their order. Its methods
// are the signs by which serial numbers differ from measurements.
type wholeNumbers struct {
	different []float64 // Rising.
	rows      int
	even      bool // Each value comes as often as any other.
}

// newWholeNumbers overwrites values.
func newWholeNumbers(values []float64) wholeNumbers {
	slices.Sort(values)
	even := repeatsEvenly(values)
	return wholeNumbers{different: slices.Compact(values), rows: len(values), even: even}
}

func repeatsEvenly(sorted []float64) bool {
	times := slices.IndexFunc(sorted, func(v float64) bool { return v != sorted[0] })
	if times < 0 || len(sorted)%times != 0 {
		return times < 0
	}
	for i := times; i < len(sorted); i++ {
		if (sorted[i] != sorted[i-1]) != (i%times == 0) {
			return false
		}
	}
	return true
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

func (w wholeNumbers) count() int     { return len(w.different) }
func (w wholeNumbers) first() float64 { return w.different[0] }
func (w wholeNumbers) last() float64  { return w.different[w.count()-1] }

// density is the share of the whole numbers in its range that the column holds.
func (w wholeNumbers) density() float64 { return float64(w.count()) / (w.last() - w.first() + 1) }

func (w wholeNumbers) gapless() bool       { return w.density() == 1 }
func (w wholeNumbers) fromZeroOrOne() bool { return w.first() <= 1 }
func (w wholeNumbers) long() bool          { return w.first() >= leastLong }
func (w wholeNumbers) unique() bool        { return w.count() == w.rows }

// nearlyUnique allows for a tenth of the rows entered twice.
func (w wholeNumbers) nearlyUnique() bool {
	return w.count() >= fewestSerials && 10*w.count() >= 9*w.rows
}

// looksSerial is enough where the name speaks for an ID too: the numbers are dense, or
// long, or many with no repeat.
func (w wholeNumbers) looksSerial() bool {
	return w.density() >= 0.25 || w.long() || w.unique() && w.rows >= manyRows
}

// countsOnce knows 1, 2, 3 and, from five rows on, 71, 72, 73.
func (w wholeNumbers) countsOnce() bool {
	return w.gapless() && w.unique() && (w.fromZeroOrOne() || w.rows >= 5)
}

// countsAgainAndAgain knows rows that are numbered within each class or batch.
func (w wholeNumbers) countsAgainAndAgain() bool {
	return w.gapless() && w.fromZeroOrOne() && w.count() >= fewestSerials && w.even
}

// looksLikeYears leaves out counts that start at 2000 or 2001, as serial numbers do.
func (w wholeNumbers) looksLikeYears() bool {
	return w.first() >= 1800 && w.first() < 2000 && w.last() <= 2100
}

// tooOrderlyForChance needs no help from the name: draws from a range rarely fill it
// without repeating.
func (w wholeNumbers) tooOrderlyForChance() bool {
	if w.rows < manyRows {
		return w.nearlyUnique() && w.fromZeroOrOne() && w.countsOnce()
	}
	return w.nearlyUnique() && (w.gapless() || w.fromZeroOrOne() && w.density() >= 0.9)
}

// looksFiltered knows row numbers of which a filter has left the greater part.
func (w wholeNumbers) looksFiltered() bool {
	return w.unique() && w.rows >= manyRows && w.first() <= 10 && w.density() > 0.6
}

// bunched reports serial numbers of several lengths: tight runs that lie far apart.
// On a log scale a measurement takes about a third of its range at its typical
// spacing, and such numbers a hundredth.
func (w wholeNumbers) bunched() bool {
	sorted, n := w.different, w.count()
	if n < manyRows || w.first() < leastBunched {
		return false
	}
	span := math.Log(sorted[n-1-n/20] / sorted[n/20])
	gaps := make([]float64, n-1)
	for i := range gaps {
		gaps[i] = math.Log(sorted[i+1] / sorted[i])
	}
	slices.Sort(gaps)
	return span > math.Log(5) && gaps[n/2]*float64(n) < span/20
}
