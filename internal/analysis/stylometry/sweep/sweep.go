// Package sweep is the feature bootstrap: it gives every row the class of its
// nearest other row, under many distances and on many samples of the columns.
//
// Each pair's terms |a-b|^p are computed once in float32, and summed for every
// sample. Where two classes come closer than the proven error, the row is measured
// in float64, so the scores are those of float64 brute force on any processor.
package sweep

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// Problem is a labelled table, and the samples of its columns to score.
type Problem struct {
	Rows   *matrix.Dense
	Truth  dataset.Label
	Groups dataset.Groups // Optional.
	Draws  []Draw         // At least one, all for the same feature counts.
}

func (p Problem) mayVote(i, j int) bool {
	return i != j && (len(p.Groups) == 0 || p.Groups[i] != p.Groups[j])
}

// columns returns the number of leading columns that hold every sample.
func (p Problem) columns() (n int) {
	for _, draw := range p.Draws {
		for _, sample := range draw {
			n = max(n, sample[len(sample)-1]+1)
		}
	}
	return n
}

// Scores holds one distance's scores at one feature count, for each draw.
type Scores struct{ MacroF1, Accuracy []float64 }

// Run returns the scores by distance and feature count. progress is told, from any
// goroutine, how many distances are done.
func Run(ctx context.Context, p Problem, distances []metric.Distance, progress func(done int)) ([][]Scores, error) {
	return run(ctx, p, distances, progress, kernels[cpu.Best])
}

func run(ctx context.Context, p Problem, distances []metric.Distance, progress func(done int), k kernel) ([][]Scores, error) {
	if err := score.Check(dataset.Labels{p.Truth}, p.Groups, 1); err != nil {
		return nil, err
	}
	s := newEstimator(p, k)
	scores, errs := make([][]Scores, len(distances)), make([]error, len(distances))
	var done atomic.Int64
	parallel.Workers(ctx, len(distances), func() func(int) {
		var own *worker
		if s != nil {
			own = s.newWorker()
		}
		return func(i int) {
			w, d := own, distances[i]
			if d.Family != metric.FamilyLp || math.IsInf(d.P, 1) {
				w = nil // These are no sums of powers.
			}
			if w != nil {
				w.run(ctx, d.P)
			}
			scores[i], errs[i] = p.scoreSamples(ctx, d, w)
			progress(int(done.Add(1)))
		}
	})
	return scores, cmp.Or(errs...)
}

// scoreSamples scores the classes that a finished worker found. Without one, every
// row is measured in float64.
func (p Problem) scoreSamples(ctx context.Context, d metric.Distance, w *worker) ([]Scores, error) {
	scores := make([]Scores, len(p.Draws[0]))
	classes, margins := slices.Repeat([]int32{uncertain}, p.Rows.Rows), make(score.Margins, len(p.Truth.Classes))
	exact := newExactClassifier(d, p.Truth)
	var open []int
	for count := range scores {
		for number, draw := range p.Draws {
			if w != nil {
				w.nearestClasses(classes, count, number)
			}
			clear(margins)
			open = open[:0]
			for row, chosen := range classes {
				own := p.Truth.ClassOf[row]
				margins[own].Rows++
				if chosen == uncertain {
					open = append(open, row)
				} else {
					credit(margins, own, chosen, 1)
				}
			}
			if err := cmp.Or(p.addExactly(ctx, margins, d, exact, draw[count], open), ctx.Err()); err != nil {
				return nil, err
			}
			s := &scores[count]
			s.MacroF1, s.Accuracy = append(s.MacroF1, margins.Rate(score.MacroF1)), append(s.Accuracy, margins.Rate(score.Accuracy))
		}
	}
	return scores, nil
}

func credit(margins score.Margins, own, chosen int32, share float64) {
	margins[chosen].Chosen += share
	if chosen == own {
		margins[own].Right += share
	}
}

// addExactly adds the rows that float32 left open to the margins, from exact distances.
func (p Problem) addExactly(ctx context.Context, margins score.Margins, d metric.Distance, exact *exactClassifier, columns, open []int) error {
	if len(open) == 0 {
		return nil
	}
	exact.sample.SetToColumns(p.Rows, columns)
	sample, err := d.Prepare(ctx, &exact.sample)
	if err != nil {
		return err
	}
	outcomes, voters := make([]score.Miss, len(open)), make([]int32, 0, sample.Rows)
	for i, row := range open {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		voters = voters[:0]
		for other := range sample.Rows {
			if p.mayVote(row, other) {
				voters = append(voters, int32(other))
			}
		}
		outcomes[i] = score.Miss{Class: p.Truth.ClassOf[row], Winners: exact.winners(sample.Row(row), sample, voters)}
	}
	// Adding the shares by size keeps the order of the rows out of the last bit.
	slices.SortFunc(outcomes, func(a, b score.Miss) int { return len(a.Winners) - len(b.Winners) })
	for _, outcome := range outcomes {
		for _, winner := range outcome.Winners {
			credit(margins, outcome.Class, winner, 1/float64(len(outcome.Winners)))
		}
	}
	return nil
}
