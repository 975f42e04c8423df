package dimension

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// DMEOrders is the number of neighbours that DME reads.
const DMEOrders = 10

// The exponent is sought from 2^-4 to 2^10, in steps fine enough to find the first root.
const (
	lowestOctave, highestOctave = -4, 10
	stepsPerOctave              = 8
)

// DME is the distribution-mapping exponent: the smallest q from 1/16 to 1024 at
// which the mean of rⱼ^q grows in proportion to j. That is, the least-squares slope
// of ln mean(rⱼ^q) on ln j, for j = 1 to 10, is 1. Each row of distances holds a
// point's r₁, r₂, ...; columns after the tenth are ignored.
func DME(ctx context.Context, distances *matrix.Dense) (float64, error) {
	if distances.Cols < DMEOrders {
		return tooFewRows(DMEOrders, distances)
	}
	growth := newGrowth(distances)
	if growth == nil {
		return undefinedf("every row has a copy")
	}
	excess := func(octave float64) float64 { return growth.slope(ctx, math.Exp2(octave)) - 1 }
	low := float64(lowestOctave)
	for atLow := excess(low); low < highestOctave; {
		high := low + 1.0/stepsPerOctave
		atHigh := excess(high)
		if atLow*atHigh <= 0 {
			return math.Exp2(root(excess, low, high, atLow, atHigh)), nil
		}
		low, atLow = high, atHigh
	}
	return undefinedf("no exponent from 1/16 to 1024 fits, as with outlying rows or tied distances")
}

func tooFewRows(neighbors int, distances *matrix.Dense) (float64, error) {
	return undefinedf("needs %d distinct rows; the table has %d", neighbors+1, distances.Rows)
}

// growth holds each order's distances over their largest, so that no power overflows.
type growth struct {
	ratios, powers       [DMEOrders][]float64
	logLargest, logOrder [DMEOrders]float64
}

// newGrowth returns nil if all distances of some order are 0.
func newGrowth(distances *matrix.Dense) *growth {
	g := new(growth)
	for j := range DMEOrders {
		ratios := distances.Column(j)
		if len(ratios) == 0 || floats.Max(ratios) == 0 {
			return nil
		}
		largest := floats.Max(ratios)
		for i := range ratios {
			ratios[i] /= largest
		}
		g.ratios[j], g.powers[j] = ratios, make([]float64, len(ratios))
		g.logLargest[j], g.logOrder[j] = math.Log(largest), math.Log(float64(j+1))
	}
	return g
}

func (g *growth) slope(ctx context.Context, q float64) float64 {
	var logSums [DMEOrders]float64
	// Few rows are not worth a second thread.
	parallel.Ranges(ctx, DMEOrders, 1+(1<<15)/len(g.ratios[0]), func(from, to int) {
		for j := from; j < to; j++ {
			metric.Powers(g.powers[j], g.ratios[j], q)
			sum := 0.0
			for _, power := range g.powers[j] {
				sum += power
			}
			logSums[j] = math.Log(sum) + q*g.logLargest[j]
		}
	})
	_, slope := stat.LinearRegression(g.logOrder[:], logSums[:], nil, false)
	return slope
}

// root finds a zero of f between a and b, where its signs differ, by the Illinois method.
func root(f func(float64) float64, a, b, atA, atB float64) float64 {
	for range 100 {
		if math.Abs(atB) < 1e-14 || math.Abs(b-a) < 1e-13 {
			break
		}
		c := b - atB*(b-a)/(atB-atA)
		atC := f(c)
		if atC*atB < 0 {
			a, atA = b, atB
		} else {
			atA /= 2
		}
		b, atB = c, atC
	}
	return b
}
