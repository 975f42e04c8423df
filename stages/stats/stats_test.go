package stats

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

// randomSet has one task. Its scores are coarse, so that many tie.
func randomSet(random *rand.Rand, classes int, ks []int, distances ...metric.Distance) Set {
	var set Set
	for _, scaling := range []string{"none", "zscore"} {
		for _, distance := range distances {
			var summaries score.Summaries
			for _, k := range ks {
				right := float64(50 + random.IntN(10))
				summary := score.Summary{
					Rule: score.Rule{K: k, Ties: "shared"}, N: 60, ClassCounts: []int{20, 20, 20}, TNNSC: right * float64(k), Accuracy: right / 60,
				}
				if classes == 2 {
					summary.ClassCounts, summary.Sensitivity, summary.Specificity = []int{30, 30}, new(1.0), new((right-30)/30)
				}
				summaries = append(summaries, summary)
			}
			set = append(set, Scores{scaling, distance, task.Literal(summaries)})
		}
	}
	return set
}

func TestOrderDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var sets []Set
	for i := range 20 {
		sets = append(sets, randomSet(random, 2+i%2, []int{3, 11}, metric.Cosine, metric.Norm(3), metric.Norm(1)))
	}
	want := tasktest.Run(t, Spec{sets}).Rows
	random.Shuffle(len(sets), reflect.Swapper(sets))
	for _, set := range sets {
		random.Shuffle(len(set), reflect.Swapper(set))
	}
	if got := tasktest.Run(t, Spec{sets}).Rows; len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Error("shuffling the sets and their scores changes the rows")
	}
}

func TestEachStatisticCoversTheTasksThatHaveItsScores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	distances := []metric.Distance{metric.Norm(1), metric.Norm(2)}
	result := tasktest.Run(t, Spec{[]Set{
		randomSet(random, 2, []int{3, 11}, distances...),
		randomSet(random, 2, []int{3}, distances...),
		randomSet(random, 3, []int{3, 11}, distances...),
	}})
	want := map[Heading]int{
		{"shared", 3, tnnsc}: 3, {"shared", 3, accuracy}: 3, {"shared", 3, seSp}: 2,
		{"shared", 11, tnnsc}: 2, {"shared", 11, accuracy}: 2, {"shared", 11, seSp}: 1,
	}
	ranks, pairs := tasktest.Rows[RankRow](result), tasktest.Rows[PairRow](result)
	if len(ranks) != 4*len(want) || len(pairs) != 4*len(want) {
		t.Fatalf("%d ranks and %d pairs, want 4 of each for each of %d sheets", len(ranks), len(pairs), len(want))
	}
	for i, row := range ranks {
		if row.Tasks != want[row.Heading] || pairs[i].Tasks != want[pairs[i].Heading] || (row.NearBest == nil) != (row.Indicator == seSp) {
			t.Errorf("got %+v and %+v", row, pairs[i])
		}
	}
}

func TestALoneDistanceHasNoFriedmanTest(t *testing.T) {
	result := tasktest.Run(t, Spec{[]Set{randomSet(rand.New(rand.NewPCG(1, 1)), 2, []int{3}, metric.Cosine)}})
	if row := tasktest.Rows[RankRow](result)[0]; row.MeanRank != 1 || row.PValue != nil || row.CriticalDifference != nil || row.P != nil || !row.TiedWithBest {
		t.Errorf("got %+v", row)
	}
}
