package stats

import (
	"math"
	"slices"
)

// ZTest compares rates of success that were measured on the same number of trials.
type ZTest struct {
	Trials float64
	Level  float64
}

// NewZTest returns the norms paper's test for a task with the given class sizes,
// on which some methods are compared. There are n trials for accuracy and nk for
// TNNSC. The level falls as the task grows, so that a difference of about 0.01
// counts: max(Φ(-0.01 sqrt(trials/8v)) / pairs of methods, 1e-5). This is what the
// authors computed; their equations 11 and 12 are misprinted.
//
// With two classes v is n₊(n-n₊)/n³. Its numerator counts the pairs of rows of
// different classes, and so it does here for any number of classes.
func NewZTest(classSizes []int, trials, methods int) ZTest {
	var n, unlikePairs float64
	for _, size := range classSizes {
		unlikePairs += n * float64(size)
		n += float64(size)
	}
	const effect, lowestLevel = 0.01, 1e-5
	variance := unlikePairs / (n * n * n)
	pairs := max(1, methods*(methods-1)/2)
	level := normalCDF(-effect*math.Sqrt(float64(trials)/(8*variance))) / float64(pairs)
	return ZTest{Trials: float64(trials), Level: max(level, lowestLevel)}
}

// Differ reports whether two rates differ, by the one-sided test of the norms
// paper's equation 9. Where z is undefined, they do not.
func (t ZTest) Differ(a, b float64) bool {
	z := math.Abs(a-b) / math.Sqrt((a+b)/t.Trials*(1-(a+b)/2))
	return a != b && normalCDF(-z) < t.Level
}

// Tally counts the tasks on which a method stood at either end of the field. Tied
// methods all count.
type Tally struct {
	Best, Worst         int
	NearBest, NearWorst int // Not significantly different from it, or equal.
}

// Tallies returns each method's tally. scores has a row for each task and a column
// for each method. tests holds each task's z-test, or is nil where the scores are
// no rates, and then NearBest and NearWorst stay 0.
func Tallies(scores [][]float64, tests []ZTest) []Tally {
	tallies := make([]Tally, len(scores[0]))
	for i, row := range scores {
		ranks := Ranks(row)
		top, bottom := slices.Max(ranks), slices.Min(ranks)
		best, worst := slices.Max(row), slices.Min(row)
		for j, score := range row {
			tallies[j].Best += count(ranks[j] == top)
			tallies[j].Worst += count(ranks[j] == bottom)
			if tests != nil {
				tallies[j].NearBest += count(!tests[i].Differ(score, best))
				tallies[j].NearWorst += count(!tests[i].Differ(score, worst))
			}
		}
	}
	return tallies
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
