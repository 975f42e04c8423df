package bootstrap

import (
	"context"
	"maps"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/sys/parallel"
)

// Estimate is a setting's measure with its 95% interval.
type Estimate struct {
	Value, Low, High float64
	Widening         float64
	Resampled        []float64 // The measure in each resample, before widening.
}

// Estimates returns an estimate for each result of one search. voters is the
// Voters method of that search's lists.
func (r *Resamples) Estimates(ctx context.Context, measure score.Measure, labels dataset.Labels, results score.Results, voters func(dst []int32, row, k int) []int32) ([]Estimate, error) {
	byLabel, byK := make(map[int][]int), make(map[int][]int)
	// Where no distances tie, the tie rules agree, and one estimate serves both.
	twinOf := make(map[int]int)
	for i, result := range results {
		twin := slices.IndexFunc(byK[result.K], func(j int) bool {
			return results[j].Label == result.Label && results[j].Outcomes.Equal(result.Outcomes)
		})
		if twin >= 0 {
			twinOf[i] = byK[result.K][twin]
			continue
		}
		byLabel[result.Label] = append(byLabel[result.Label], i)
		byK[result.K] = append(byK[result.K], i)
	}
	estimates := make([]Estimate, len(results))
	for label, members := range byLabel {
		settings := make([]score.Outcomes, len(members))
		for j, i := range members {
			settings[j] = results[i].Outcomes
		}
		scores, err := r.Scores(ctx, measure, labels[label], settings)
		if err != nil {
			return nil, err
		}
		for j, i := range members {
			estimates[i].Resampled = scores[j]
		}
	}
	ks := slices.Sorted(maps.Keys(byK))
	parallel.For(ctx, len(ks), func(j int) {
		if ctx.Err() != nil {
			return
		}
		pairs := NewPairs(len(r.units.Of), func(dst []int32, row int) []int32 { return voters(dst, row, ks[j]) })
		var influence []float64
		for _, i := range byK[ks[j]] {
			e, truth, outcomes := &estimates[i], labels[results[i].Label], results[i].Outcomes
			influence = measure.Influence(influence, truth, outcomes)
			margins := outcomes.Margins(truth)
			e.Value, e.Widening = measure.Of(margins), Widening(influence, r.units, pairs)
			e.Low, e.High = Interval(e.Value, e.Resampled, e.Widening, r.units.Count)
			if measure != score.Accuracy {
				down, up := unseenInClass(measure, margins, r.units.perClass(truth))
				e.Low, e.High = max(0, min(e.Low, e.Value-down)), min(1, max(e.High, e.Value+up))
			}
		}
	})
	for i, twin := range twinOf {
		estimates[i] = estimates[twin]
	}
	return estimates, ctx.Err()
}
