package intake

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/parallel"
)

// A rankedTarget holds the rows in rising order of the target.
type rankedTarget struct {
	order []int32
	ranks []float64 // For each row. Equal targets share their mean rank.
}

func rankTarget(values []float64) rankedTarget {
	t := rankedTarget{indices.Sorted(len(values), func(a, b int32) int { return cmp.Compare(values[a], values[b]) }), make([]float64, len(values))}
	below := 0
	for _, run := range runsOf(t.order, func(a, b int32) bool { return values[a] == values[b] }) {
		for _, row := range run {
			t.ranks[row] = float64(below) + float64(len(run)-1)/2
		}
		below += len(run)
	}
	return t
}

// runsOf cuts a sorted list between its different values.
func runsOf[T any](sorted []T, equal func(a, b T) bool) (runs [][]T) {
	for from, to := 0, 1; from < len(sorted); to++ {
		if to == len(sorted) || !equal(sorted[from], sorted[to]) {
			runs, from = append(runs, sorted[from:to]), to
		}
	}
	return runs
}

// leaksOfTarget says which features only recode a numeric target, and which all but decide
// it. It reads only ranks, so a logarithm is as plain to it as a copy.
func (r *reading) leaksOfTarget() (recodes, decides []bool) {
	const sampled, explained = 64, 0.97
	features, t := r.Encoding.Features, rankTarget(r.Labels[0].Values)
	var sample []int32
	for i := 0; i < len(t.order); i += max(1, len(t.order)/sampled) {
		sample = append(sample, t.order[i])
	}
	recodes, decides = make([]bool, len(features)), make([]bool, len(features))
	parallel.For(context.Background(), len(features), func(i int) {
		cell, orders := r.cellsOf(features[i]), math.Log(2)
		if levels := len(features[i].Levels); levels > 0 {
			cell, orders = t.byMeanRank(cell, levels), logFactorial(levels)
		}
		if t.keepsOrder(cell) {
			steps, targets, logChance := t.steps(cell)
			decides[i] = logChance+orders+math.Log(float64(len(features))) < math.Log(0.001)
			// A few steps may well be a cause, as a dose is of its response.
			recodes[i] = decides[i] && (steps == targets || min(steps, targets) >= 10)
		}
		// Sorting every column would be slow, so a sample rules most out.
		decides[i] = decides[i] || len(t.order) >= 20 && (features[i].Levels != nil || t.explained(sample, cell) >= 0.5) && t.explained(t.order, cell) >= explained
	})
	return recodes, decides
}

func logFactorial(n int) float64 {
	log, _ := math.Lgamma(float64(n + 1))
	return log
}

// byMeanRank puts a column's levels in the order of their targets.
func (t rankedTarget) byMeanRank(level func(int) float64, levels int) func(int) float64 {
	sums, rows := make([]float64, levels), make([]float64, levels)
	for row, rank := range t.ranks {
		if at := level(row); !math.IsNaN(at) {
			sums[int(at)] += rank
			rows[int(at)]++
		}
	}
	return func(row int) float64 {
		if at := level(row); !math.IsNaN(at) {
			return sums[int(at)] / rows[int(at)]
		}
		return math.NaN()
	}
}

// keepsOrder says whether a column never falls as the target rises, or never rises, and at
// most a tenth of the rows lack it.
func (t rankedTarget) keepsOrder(cell func(int) float64) bool {
	earlier, seen, falls, rises, missing := emptySpan, emptySpan, false, false, 0
	for i, row := range t.order {
		if i > 0 && t.ranks[row] != t.ranks[t.order[i-1]] {
			earlier = seen
		}
		v := cell(int(row))
		if seen.add(v); math.IsNaN(v) {
			missing++
		}
		if falls, rises = falls || v < earlier.high, rises || v > earlier.low; falls && rises || 10*missing > len(t.order) {
			return false
		}
	}
	return falls || rises
}

type rankedCell struct{ value, rank float64 }

// cells sorts rows by their values, and then by the target.
func (t rankedTarget) cells(rows []int32, cell func(int) float64) []rankedCell {
	cells := lists.Map(rows, func(row int32) rankedCell { return rankedCell{cell(int(row)), t.ranks[row]} })
	slices.SortFunc(cells, func(a, b rankedCell) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.rank, b.rank)) })
	return cells
}

func sameValue(a, b rankedCell) bool { return cmp.Compare(a.value, b.value) == 0 }

// steps counts the different values and targets of a column that keeps the order, and gives
// the chance that shuffled rows would pair them so: Fisher's for their contingency table.
func (t rankedTarget) steps(cell func(int) float64) (values, targets int, logChance float64) {
	cells := slices.DeleteFunc(t.cells(t.order, cell), func(c rankedCell) bool { return math.IsNaN(c.value) })
	count := func(equal func(a, b rankedCell) bool, sign float64) int {
		runs := runsOf(cells, equal)
		for _, run := range runs {
			logChance += sign * logFactorial(len(run))
		}
		return len(runs)
	}
	values = count(sameValue, 1)
	count(func(a, b rankedCell) bool { return a == b }, -1)
	slices.SortFunc(cells, func(a, b rankedCell) int { return cmp.Compare(a.rank, b.rank) })
	targets = count(func(a, b rankedCell) bool { return a.rank == b.rank }, 1)
	return values, targets, logChance - logFactorial(len(cells))
}

// explained estimates the share of the variance of the target's ranks that one column
// explains. The rest is the variance among rows with one value or, for a row with a value
// of its own, half its squared gap to the next values' ranks. Missing is a value too.
func (t rankedTarget) explained(rows []int32, cell func(int) float64) float64 {
	moments := func(cells []rankedCell) (mean, variance float64) {
		for _, c := range cells {
			mean += c.rank
		}
		mean /= float64(len(cells))
		for _, c := range cells {
			variance += (c.rank - mean) * (c.rank - mean)
		}
		return mean, variance / float64(len(cells)-1)
	}
	cells := t.cells(rows, cell)
	runs, rest := runsOf(cells, sameValue), 0.0
	for i, run := range runs {
		own, variance := moments(run)
		if len(run) == 1 {
			near := runs[max(i-1, 0):min(i+2, len(runs))]
			variance = 0
			for _, other := range near {
				mean, _ := moments(other)
				variance += (own - mean) * (own - mean) / float64(2*(len(near)-1))
			}
		}
		rest += variance * float64(len(run))
	}
	_, variance := moments(cells)
	return 1 - rest/(variance*float64(len(cells)))
}
