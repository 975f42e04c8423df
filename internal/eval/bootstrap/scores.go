package bootstrap

import (
	"context"
	"maps"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/sys/parallel"
)

// Scores returns each setting's measure in each of the Draws resamples. Only the
// rows that a setting missed cost time, and settings with equal outcomes cost it once.
func (r *Resamples) Scores(ctx context.Context, measure score.Measure, truth dataset.Label, settings []score.Outcomes) ([][]float64, error) {
	var distinct []score.Outcomes
	var found [][]float64
	twinOf := make([]int, len(settings))
	for i, outcomes := range settings {
		if twinOf[i] = slices.IndexFunc(distinct, outcomes.Equal); twinOf[i] < 0 {
			twinOf[i] = len(distinct)
			distinct, found = append(distinct, outcomes), append(found, make([]float64, Draws))
		}
	}
	if measure == score.Accuracy {
		r.accuracies(ctx, found, distinct)
	} else {
		r.classMeans(ctx, found, measure, truth, distinct)
	}
	scores := make([][]float64, len(settings))
	for i, twin := range twinOf {
		scores[i] = slices.Clone(found[twin])
	}
	return scores, ctx.Err()
}

// A pool collects rows by the share of each that counts, so that time goes with the
// number of rows and of different shares, not with that of different misses.
type pool map[float64][][]int32

// A weightedSet is rows that each count for the same share.
type weightedSet struct {
	set
	share float64
}

func (r *Resamples) weightedSets(p pool) []weightedSet {
	var sets []weightedSet
	for _, share := range slices.Sorted(maps.Keys(p)) {
		sets = append(sets, weightedSet{r.set(p[share]...), share})
	}
	return sets
}

// weigh sets totals to the sets' weight in each resample of some blocks. sizes is scratch.
func weigh(totals []float64, sets []weightedSet, some []block, sizes []int) {
	clear(totals)
	for _, s := range sets {
		s.countRows(sizes, some)
		for draw, size := range sizes {
			totals[draw] += float64(s.share * float64(size))
		}
	}
}

// accuracies ignores classes, so that their number costs nothing.
func (r *Resamples) accuracies(ctx context.Context, scores [][]float64, settings []score.Outcomes) {
	all := slices.Repeat([]int{r.units.Count}, Draws)
	if r.units.Count < len(r.units.Of) {
		set(slices.Sorted(slices.Values(r.units.Of))).countRows(all, r.blocks[:])
	}
	parallel.Workers(ctx, len(settings), func() func(int) {
		sizes, lost := make([]int, Draws), make([]float64, Draws)
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			losses := make(pool)
			for _, miss := range settings[i] {
				loss := 1 - miss.Credit()
				losses[loss] = append(losses[loss], miss.Rows)
			}
			weigh(lost, r.weightedSets(losses), r.blocks[:], sizes)
			for draw, size := range all {
				scores[i][draw] = (float64(size) - lost[draw]) / float64(size)
			}
		}
	})
}

// classErrors is the rows that a class lost to others, and those that it took from them.
type classErrors struct{ lost, taken []weightedSet }

func (r *Resamples) classErrors(measure score.Measure, classes int, outcomes score.Outcomes) []classErrors {
	lost, taken := make([]pool, classes), make([]pool, classes)
	add := func(p *pool, share float64, rows []int32) {
		if *p == nil {
			*p = make(pool)
		}
		(*p)[share] = append((*p)[share], rows)
	}
	for _, miss := range outcomes {
		add(&lost[miss.Class], 1-miss.Credit(), miss.Rows)
		for _, winner := range miss.Winners {
			if winner != miss.Class && measure == score.MacroF1 {
				add(&taken[winner], 1/float64(len(miss.Winners)), miss.Rows)
			}
		}
	}
	errors := make([]classErrors, classes)
	for class := range errors {
		errors[class] = classErrors{r.weightedSets(lost[class]), r.weightedSets(taken[class])}
	}
	return errors
}

// classMeans rebuilds each class's margins in each resample, and averages their rates.
func (r *Resamples) classMeans(ctx context.Context, scores [][]float64, measure score.Measure, truth dataset.Label, settings []score.Outcomes) {
	members := make([]set, len(truth.Classes))
	for row, class := range truth.ClassOf {
		members[class] = append(members[class], int32(row))
	}
	for class, rows := range members {
		members[class] = r.set(rows)
	}
	errors := make([][]classErrors, len(settings))
	parallel.For(ctx, len(settings), func(i int) { errors[i] = r.classErrors(measure, len(members), settings[i]) })
	const together = 16 // Blocks; many at once save passes over the table.
	parallel.Ranges(ctx, blocks, together, func(from, to int) {
		var rows, sizes [together * lanes]int
		var lost, taken [together * lanes]float64
		some, counted := r.blocks[from:to], make([][together * lanes]float64, len(settings))
		for class := 0; class < len(members) && ctx.Err() == nil; class++ {
			members[class].countRows(rows[:], some)
			for i := range settings {
				weigh(lost[:], errors[i][class].lost, some, sizes[:])
				weigh(taken[:], errors[i][class].taken, some, sizes[:])
				for draw, size := range rows {
					right := float64(size) - lost[draw]
					if rate, defined := measure.OfClass(score.Margin{Rows: float64(size), Right: right, Chosen: right + taken[draw]}); defined {
						scores[i][from*lanes+draw] += rate
						counted[i][draw]++
					}
				}
			}
		}
		for i := range settings {
			for draw, classes := range counted[i] {
				scores[i][from*lanes+draw] /= classes
			}
		}
	})
}
