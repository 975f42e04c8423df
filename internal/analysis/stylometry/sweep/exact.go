package sweep

import (
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// An exactClassifier finds the nearest class in float64. Each goroutine needs its own.
type exactClassifier struct {
	sample  matrix.Dense
	measure *metric.Measure
	truth   dataset.Label
	keys    []metric.Key
	votes   []knn.Vote
}

func newExactClassifier(distance metric.Distance, truth dataset.Label) *exactClassifier {
	return &exactClassifier{
		measure: metric.NewMeasure(distance, cpu.Best), truth: truth,
		keys: make([]metric.Key, len(truth.ClassOf)), votes: make([]knn.Vote, len(truth.Classes)),
	}
}

// winners returns the classes that win a query's one vote, which the voters that
// tie for nearest share. The query and the rows are prepared for the distance.
func (c *exactClassifier) winners(query []float64, rows *matrix.Dense, voters []int32) []int32 {
	keys := c.keys[:len(voters)]
	c.measure.Keys(keys, query, rows, voters)
	_, edge := c.measure.TieRange(slices.Min(keys))
	for class := range c.votes {
		c.votes[class] = knn.Vote{Class: int32(class)}
	}
	for i, key := range keys {
		if key <= edge {
			c.votes[c.truth.ClassOf[voters[i]]].Weight++
		}
	}
	return score.Winners(nil, c.votes)
}
