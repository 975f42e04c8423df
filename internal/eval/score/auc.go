package score

import (
	"cmp"
	"slices"

	"whichnorm/internal/data/dataset"
)

// rocCurves holds, for each class, the rows that got some of its votes. Of two classes
// only the positive one is kept, since both have the same curve.
type rocCurves struct {
	truth  dataset.Label
	shares [][]rowShare
}

type rowShare struct {
	share float64
	row   int32
}

func newROCCurves(truth dataset.Label) rocCurves {
	return rocCurves{truth, make([][]rowShare, len(truth.Classes))}
}

func (c *rocCurves) keeps(class int32) bool { return len(c.shares) != 2 || class == c.truth.Positive }

func (c *rocCurves) add(row int, class int32, share float64) {
	if c.keeps(class) {
		c.shares[class] = append(c.shares[class], rowShare{onGrid(share), int32(row)})
	}
}

// area returns the mean over classes of the chance that a row of the class has a greater
// share of its votes than another row, with ties counted half. It is 1/2 for rows of one
// class. If influence is not nil, it gets each row's, as in DeLong's variance.
func (c *rocCurves) area(influence []float64) float64 {
	rows, total, classes := len(c.truth.ClassOf), 0.0, 0.0
	for class, own := range c.truth.Counts() {
		if own > 0 && own < rows && c.keeps(int32(class)) {
			total += c.areaOf(int32(class), [2]float64{float64(rows - own), float64(own)}, influence)
			classes++
		}
	}
	if classes == 0 {
		return 0.5
	}
	for row := range influence {
		influence[row] /= classes
	}
	return total / classes
}

// areaOf is area for one class. Index 1 of a pair is for the class's rows, and 0 for the others.
func (c *rocCurves) areaOf(class int32, sizes [2]float64, influence []float64) (area float64) {
	side := func(row int32) int {
		if c.truth.ClassOf[row] == class {
			return 1
		}
		return 0
	}
	shares := c.shares[class]
	slices.SortFunc(shares, func(a, b rowShare) int { return cmp.Compare(b.share, a.share) })
	// placements returns the part of the other side that a row in a run of equal shares is
	// rightly ordered with. above counts the rows before the run.
	var above [2]float64
	placements := func(run [2]float64) [2]float64 {
		return [2]float64{(above[1] + run[1]/2) / sizes[1], 1 - (above[0]+run[0]/2)/sizes[0]}
	}
	var placed []float64 // For each of shares.
	for from, to := 0, 0; from < len(shares) && shares[from].share > 0; from = to {
		var run [2]float64
		for ; to < len(shares) && shares[to].share == shares[from].share; to++ {
			run[side(shares[to].row)]++
		}
		places := placements(run)
		area += float64(run[1] * places[1])
		for i := from; influence != nil && i < to; i++ {
			placed = append(placed, places[side(shares[i].row)])
		}
		above[0], above[1] = above[0]+run[0], above[1]+run[1]
	}
	unvoted := [2]float64{sizes[0] - above[0], sizes[1] - above[1]}
	last := placements(unvoted)
	area = (area + float64(unvoted[1]*last[1])) / sizes[1]
	for row := range influence {
		s := side(int32(row))
		influence[row] += (last[s] - area) / sizes[s]
	}
	for i, place := range placed {
		s := side(shares[i].row)
		influence[shares[i].row] += (place - last[s]) / sizes[s]
	}
	return area
}
