package verdict

import (
	"math"
	"slices"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/metric"
)

// twoClasses puts every period-th row in class 1.
func twoClasses(rows, period int) dataset.Label {
	truth := dataset.Label{Classes: []string{"a", "b"}, ClassOf: make([]int32, rows)}
	for row := 0; row < rows; row += period {
		truth.ClassOf[row] = 1
	}
	return truth
}

// missing returns a candidate that gets the chosen rows wrong, and has no voters.
func missing(truth dataset.Label, wrong func(row int) bool) Candidate {
	outcomes := score.Outcomes{{Class: 0, Winners: []int32{1}}, {Class: 1, Winners: []int32{0}}}
	for row, class := range truth.ClassOf {
		if wrong(row) {
			outcomes[class].Rows = append(outcomes[class].Rows, int32(row))
		}
	}
	return Candidate{outcomes, func() (bootstrap.Voters, error) {
		return func(dst []int32, _ int) []int32 { return dst }, nil
	}}
}

func judge(t *testing.T, c Contest, groupSize int) Verdict {
	t.Helper()
	units := &bootstrap.Units{Of: make([]int32, len(c.Truth.ClassOf)), Count: len(c.Truth.ClassOf) / groupSize}
	for row, number := 0, random.New(1, "test").Perm(units.Count); row < len(units.Of); row++ {
		units.Of[row] = int32(number[row/groupSize])
	}
	v, err := c.Judge(t.Context(), bootstrap.Draw(t.Context(), units, 1))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOneCandidateGetsThePairedNormalTest(t *testing.T) {
	// It mends 120 of the default's errors, and makes 90 of its own.
	truth := twoClasses(2000, 2)
	usual, other := missing(truth, func(row int) bool { return row < 400 }), missing(truth, func(row int) bool { return row >= 120 && row < 490 })
	v := judge(t, Contest{score.Accuracy, truth, []Candidate{other}, usual}, 1)
	want := math.Erfc(30/math.Sqrt(120+90+1)/bootstrap.LeastWidening/math.Sqrt2) / 2
	if v.OverDefault.Gain != 0.015 || math.Abs(v.OverDefault.P-want) > 0.012 || math.Abs(v.Corrected-0.815) > 1e-9 {
		t.Errorf("got %+v, want a gain of 0.015 with p = %.3f, and no correction", v, want)
	}
}

func TestRivalsRaiseTheBarButCopiesDoNot(t *testing.T) {
	truth, r := twoClasses(1000, 2), random.New(1, "test")
	usual, best := missing(truth, func(row int) bool { return row < 300 }), missing(truth, func(row int) bool { return row >= 745 })
	contest := Contest{score.Accuracy, truth, []Candidate{best}, usual}
	alone := judge(t, contest, 1)
	contest.Candidates = []Candidate{usual, best, best, best}
	if v := judge(t, contest, 1); v.OverDefault != alone.OverDefault || !slices.Equal(v.Ranking, []int{1, 2, 3, 0}) {
		t.Errorf("with copies: got %+v, want the test %+v", v, alone.OverDefault)
	}
	for range 50 {
		order := r.Perm(1000)
		contest.Candidates = append(contest.Candidates, missing(truth, func(row int) bool { return order[row] < 265 }))
	}
	if v := judge(t, contest, 1); v.P() < 5*alone.P() || v.Corrected > v.Scores[1]-0.005 {
		t.Errorf("with rivals: p = %v and the corrected score is %v; alone they are %v and %v", v.P(), v.Corrected, alone.P(), alone.Corrected)
	}
}

func TestGuessingTheLargestClassIsNoWin(t *testing.T) {
	truth := twoClasses(2000, 5)
	guess := missing(truth, func(row int) bool { return row%5 == 0 })
	usual := missing(truth, func(row int) bool { return row%5 == 0 || row%10 == 1 })
	for measure, chance := range map[score.Measure]float64{score.Accuracy: 0.8, score.BalancedAccuracy: 0.5, score.MacroF1: 0.5} {
		if v := judge(t, Contest{measure, truth, []Candidate{guess}, usual}, 1); v.OverDefault.P > 0.001 || v.OverChance.Baseline != chance || v.Significant() {
			t.Errorf("%s: got %+v", measure, v)
		}
	}
}

func TestAFewGroupsProveNothing(t *testing.T) {
	truth := twoClasses(1200, 2)
	contest := Contest{score.Accuracy, truth, []Candidate{missing(truth, func(int) bool { return false })}, missing(truth, func(row int) bool { return row%3 == 0 })}
	if rows, groups := judge(t, contest, 1), judge(t, contest, 400); !rows.Significant() || rows.OverDefault.GainLow < 0.29 || groups.Significant() || groups.OverDefault.GainLow > 0 {
		t.Errorf("by rows %+v, and by three groups %+v", rows, groups)
	}
}

func TestPlainerStartsAtTheDefault(t *testing.T) {
	l2 := metric.Norm(2)
	want := []Setting{
		Default(100), {scale.ZScore, l2, 7, ""}, {scale.ZScore, l2, 3, ""}, {scale.MinMax, l2, 5, ""}, {scale.None, l2, 5, ""},
		{scale.ZScore, metric.Norm(1), 5, ""}, {scale.ZScore, metric.Norm(4), 5, ""}, {scale.ZScore, metric.Norm(math.Inf(1)), 5, ""},
		{scale.ZScore, metric.Cosine, 5, ""}, {scale.None, l2, 1, ""}, {scale.None, metric.Norm(1), 1, ""},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, Plainer); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAClearSignalBeatsGuessingThoughNeighboursShareTheirClass(t *testing.T) {
	truth := twoClasses(60, 2)
	best := missing(truth, func(row int) bool { return row == 0 })
	best.Voters = func() (bootstrap.Voters, error) {
		return func(dst []int32, row int) []int32 {
			for step := 1; step <= 11; step++ {
				dst = append(dst, int32((row+2*step)%60))
			}
			return dst
		}, nil
	}
	if v := judge(t, Contest{score.Accuracy, truth, []Candidate{best}, best}, 1); v.OverChance.P > 0.001 {
		t.Errorf("59 of 60 right against 30 has p = %v", v.OverChance.P)
	}
}
