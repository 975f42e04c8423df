package bootstrap

import (
	"context"
	"maps"
	"slices"

	"whichnorm/internal/dataset"
	"whichnorm/internal/parallel"
	"whichnorm/internal/score"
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

// accuracies ignores classes, so that their number costs nothing: it pools each
// setting's misses by the credit that they get.
func (r *Resamples) accuracies(ctx context.Context, scores [][]float64, settings []score.Outcomes) {
	all := slices.Repeat([]int{r.units.Count}, Draws)
	if r.units.Count < len(r.units.Of) {
		set(slices.Sorted(slices.Values(r.units.Of))).countRows(all, r.blocks[:])
	}
	parallel.Workers(len(settings), func() func(int) {
		sizes := make([]int, Draws)
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			byLoss := make(map[float64][][]int32)
			for _, miss := range settings[i] {
				loss := 1 - miss.Credit()
				byLoss[loss] = append(byLoss[loss], miss.Rows)
			}
			lost := scores[i]
			for _, loss := range slices.Sorted(maps.Keys(byLoss)) {
				r.set(byLoss[loss]...).countRows(sizes, r.blocks[:])
				for draw, size := range sizes {
					lost[draw] += float64(loss * float64(size))
				}
			}
			for draw, size := range all {
				scores[i][draw] = (float64(size) - lost[draw]) / float64(size)
			}
		}
	})
}

// classMeans rebuilds the margins of each resample's confusion matrix.
func (r *Resamples) classMeans(ctx context.Context, scores [][]float64, measure score.Measure, truth dataset.Label, settings []score.Outcomes) {
	classes := make([]set, len(truth.Classes))
	for row, class := range truth.ClassOf {
		classes[class] = append(classes[class], int32(row))
	}
	for class, rows := range classes {
		classes[class] = r.set(rows)
	}
	misses, mostSets := make([][]set, len(settings)), len(classes)
	for i, outcomes := range settings {
		for _, miss := range outcomes {
			misses[i] = append(misses[i], r.set(miss.Rows))
		}
		mostSets = max(mostSets, len(outcomes))
	}
	// Many blocks at once save passes over the table, but each needs a size for every set.
	parallel.Ranges(blocks, min(16, 1+4096/mostSets), func(from, to int) {
		draws := (to - from) * lanes
		classRows, missRows := make([]int, draws*len(classes)), make([]int, draws*mostSets)
		countRowsByDraw(classRows, classes, r.blocks[from:to])
		margins := make(score.Margins, len(classes))
		for i := 0; i < len(settings) && ctx.Err() == nil; i++ {
			countRowsByDraw(missRows, misses[i], r.blocks[from:to])
			for draw := range draws {
				margins.Fill(settings[i], classRows[draw*len(classes):][:len(classes)], missRows[draw*len(misses[i]):])
				scores[i][from*lanes+draw] = measure.Of(margins)
			}
		}
	})
}

// countRowsByDraw fills dst with the size of every set, for one resample after another.
func countRowsByDraw(dst []int, sets []set, some []block) {
	sizes := make([]int, len(some)*lanes)
	for i, s := range sets {
		s.countRows(sizes, some)
		for draw, size := range sizes {
			dst[draw*len(sets)+i] = size
		}
	}
}
