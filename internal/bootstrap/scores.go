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
// rows that a setting missed cost time.
func (r *Resamples) Scores(ctx context.Context, measure score.Measure, truth dataset.Label, settings []score.Outcomes) ([][]float64, error) {
	scores := make([][]float64, len(settings))
	for i := range scores {
		scores[i] = make([]float64, Draws)
	}
	var scoreBlock func(b block, first int)
	if measure == score.Accuracy {
		scoreBlock = r.accuracies(scores, settings)
	} else {
		scoreBlock = r.classMeans(scores, measure, truth, settings)
	}
	parallel.For(blocks, func(i int) {
		if ctx.Err() == nil {
			scoreBlock(r.block(i), i*lanes)
		}
	})
	return scores, ctx.Err()
}

// accuracies ignores classes, so that their number costs nothing: it pools each
// setting's misses by the credit that they get.
func (r *Resamples) accuracies(scores [][]float64, settings []score.Outcomes) func(b block, first int) {
	type pool struct {
		loss float64
		rows set
	}
	pools := make([][]pool, len(settings))
	parallel.For(len(settings), func(i int) {
		byLoss := make(map[float64][][]int32)
		for _, miss := range settings[i] {
			loss := 1 - miss.Credit()
			byLoss[loss] = append(byLoss[loss], miss.Rows)
		}
		for _, loss := range slices.Sorted(maps.Keys(byLoss)) {
			pools[i] = append(pools[i], pool{loss, r.set(byLoss[loss]...)})
		}
	})
	return func(b block, first int) {
		var all sizes
		if r.units.Count < len(r.units.Of) {
			all = b.sizes(r.units.Of)
		} else {
			copy(all[:], slices.Repeat([]int{r.units.Count}, lanes))
		}
		for i := range settings {
			var lost [lanes]float64
			for _, p := range pools[i] {
				for lane, size := range b.sizes(p.rows) {
					lost[lane] += float64(p.loss * float64(size))
				}
			}
			for lane, size := range all {
				scores[i][first+lane] = (float64(size) - lost[lane]) / float64(size)
			}
		}
	}
}

// classMeans rebuilds the margins of each resample's confusion matrix.
func (r *Resamples) classMeans(scores [][]float64, measure score.Measure, truth dataset.Label, settings []score.Outcomes) func(b block, first int) {
	classes := make([]set, len(truth.Classes))
	for row, class := range truth.ClassOf {
		classes[class] = append(classes[class], int32(row))
	}
	for class, rows := range classes {
		classes[class] = r.set(rows)
	}
	misses := make([][]set, len(settings))
	parallel.For(len(settings), func(i int) {
		for _, miss := range settings[i] {
			misses[i] = append(misses[i], r.set(miss.Rows))
		}
	})
	return func(b block, first int) {
		var classRows, missRows [lanes][]int
		b.sizesByLane(&classRows, classes)
		margins := make(score.Margins, len(classes))
		for i, outcomes := range settings {
			b.sizesByLane(&missRows, misses[i])
			for lane := range lanes {
				margins.Fill(outcomes, classRows[lane], missRows[lane])
				scores[i][first+lane] = measure.Of(margins)
			}
		}
	}
}

// sizesByLane sets dst[lane][i] to the size of sets[i] in that resample.
func (b block) sizesByLane(dst *[lanes][]int, sets []set) {
	for lane := range dst {
		dst[lane] = slices.Grow(dst[lane][:0], len(sets))[:len(sets)]
	}
	for i, s := range sets {
		for lane, size := range b.sizes(s) {
			dst[lane][i] = size
		}
	}
}
