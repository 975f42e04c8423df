package timeblocks

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// Chance is the Drift.Share of rows whose features have nothing to do with time.
const Chance = 0.1

// Drift says how much nearer in time neighbours are than chance would have them.
type Drift struct {
	// Share is how often a row's nearest neighbour is among the tenth of its class that
	// is nearest to the row in time. Since it holds the class fixed, a table that is
	// merely sorted by class has no drift. The fifths of a numeric target stand for classes.
	Share float64
	// Accuracy is how often that neighbour has the row's class or, for a numeric target, about
	// the correlation of their ranks.
	Accuracy float64
	Rows     int // Those that were measured.
}

// Strong asks for two and a half times the share that chance gives, and for six of
// its standard errors more. Neighbours come in pairs, so that is about four true ones.
func (d Drift) Strong() bool {
	return d.Share >= 2.5*Chance && (d.Share-Chance)*math.Sqrt(float64(d.Rows)) >= 6*math.Sqrt(Chance*(1-Chance))
}

// A large table is measured on evenly spaced runs of consecutive rows. Single rows at
// even steps would miss a drift that is over within a step.
const runs, runLength = 20, 50

// MeasureDrift finds neighbours under l2 on z-scores, outside each row's group.
func MeasureDrift(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, times []float64) (Drift, error) {
	rows := sample(ctx, features, label, times)
	if len(rows) < 2 {
		return Drift{}, nil
	}
	features = matrix.SelectRows(features, rows)
	problem := knn.Problem{Rows: scale.Fit(ctx, scale.ZScore, features).Apply(ctx, features)}
	classOf, agreement := classesOf(label, rows)
	timesOf := make([][]float64, slices.Max(classOf)+1) // Rising, as the sample is.
	for i, row := range rows {
		timesOf[classOf[i]] = append(timesOf[classOf[i]], times[row])
		if len(groups) > 0 {
			problem.Groups = append(problem.Groups, groups[row])
		}
	}
	lists, err := knn.Search(ctx, problem, []metric.Distance{metric.Norm(2)}, 1, knn.Options{})
	if err != nil {
		return Drift{}, err
	}
	var drift Drift
	var voters []int32
	for i, row := range rows {
		voters = lists[0].Voters(voters[:0], i, 1)
		slices.Sort(voters)
		for _, voter := range voters {
			class := classOf[voter]
			drift.Share += inNearestTenth(timesOf[class], times[row], times[rows[voter]], class == classOf[i]) / float64(len(voters))
			drift.Accuracy += agreement(i, int(voter)) / float64(len(voters))
		}
		drift.Rows += min(1, len(voters))
	}
	drift.Share /= float64(max(1, drift.Rows))
	drift.Accuracy /= float64(max(1, drift.Rows))
	return drift, nil
}

// classesOf returns the class of each of some rows, and how well two of those agree.
func classesOf(label dataset.Label, rows []int32) (classOf []int32, agreement func(a, b int) float64) {
	label = dataset.Labels{label}.Select(rows)[0]
	if !label.Numeric() {
		return label.ClassOf, func(a, b int) float64 {
			if label.ClassOf[a] == label.ClassOf[b] {
				return 1
			}
			return 0
		}
	}
	sorted, below := slices.Sorted(slices.Values(label.Values)), make([]float64, len(rows))
	for i, value := range label.Values {
		rank, _ := slices.BinarySearch(sorted, value)
		classOf, below[i] = append(classOf, int32(5*rank/len(rows))), float64(rank)/float64(len(rows))
	}
	return classOf, func(a, b int) float64 { return 1 - 6*(below[a]-below[b])*(below[a]-below[b]) }
}

// Inflates says whether there is a strong drift, and blocks of time would take five points
// or more from the nearest neighbour's accuracy. Many tables are sorted by a column or
// by their source, which gives a drift that does no harm.
func Inflates(ctx context.Context, features *matrix.Dense, label dataset.Label, groups dataset.Groups, times []float64) (bool, error) {
	free, err := MeasureDrift(ctx, features, label, groups, times)
	if err != nil || !free.Strong() {
		return false, err
	}
	blocks := Cut(times, groups, 10)
	if blocks == nil {
		return false, nil
	}
	blocked, err := MeasureDrift(ctx, features, label, blocks, times)
	return free.Accuracy-blocked.Accuracy >= 0.05, err
}

// inNearestTenth returns the chance that neighbour is among the tenth of the sorted times
// that are nearest to own, if equally near ones are put in random order.
func inNearestTenth(sorted []float64, own, neighbour float64, holdsOwn bool) float64 {
	gap := math.Abs(neighbour - own)
	firstWhere := func(past func(offset float64) bool) int {
		at, _ := slices.BinarySearchFunc(sorted, own, func(t, own float64) int {
			if past(t - own) {
				return 1
			}
			return -1
		})
		return at
	}
	others := len(sorted)
	nearer := max(0, firstWhere(func(d float64) bool { return d >= gap })-firstWhere(func(d float64) bool { return d > -gap }))
	within := firstWhere(func(d float64) bool { return d > gap }) - firstWhere(func(d float64) bool { return d >= -gap })
	if holdsOwn {
		others, nearer, within = others-1, max(0, nearer-1), within-1
	}
	return min(1, max(0, (Chance*float64(others)-float64(nearer))/float64(within-nearer)))
}

// sample returns the rows to measure, in order of time.
func sample(ctx context.Context, features *matrix.Dense, label dataset.Label, times []float64) []int32 {
	order := slices.DeleteFunc(byTime(times), func(row int32) bool { return math.IsNaN(times[row]) })
	if len(order) <= runs*runLength {
		return order
	}
	sameTime := func(a, b int32) bool { return times[a] == times[b] }
	if len(slices.CompactFunc(slices.Clone(order), sameTime)) < len(order) { // Their content must order such rows.
		numberOf := dataset.Order(ctx, features, dataset.Labels{label}, nil).Of
		slices.SortFunc(order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(numberOf[a], numberOf[b]))
		})
	}
	var rows []int32
	for run := range runs {
		rows = append(rows, order[run*(len(order)-runLength)/(runs-1):][:runLength]...)
	}
	return rows
}
