package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// slowShares returns each class's share of a row's votes, or the predicted number, from every distance.
func slowShares(p knn.Problem, label dataset.Label, rule Rule, row int) []float64 {
	var others []int
	distance := func(other int) float64 { return floats.Distance(p.Rows.Row(row), p.Rows.Row(other), 1) }
	for other := range p.Rows.Rows {
		if other != row && (p.Groups == nil || p.Groups[other] != p.Groups[row]) {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, func(a, b int) int { return int(distance(a) - distance(b)) })
	k := min(rule.K, len(others))
	edge, beyond := distance(others[k-1]), distance(others[min(k, len(others)-1)])
	var nearer, atEdge, total float64
	for _, other := range others {
		if distance(other) < edge {
			nearer++
		} else if distance(other) == edge {
			atEdge++
		}
	}
	shares, counts := make([]float64, len(label.Classes)), label.Counts()
	for _, other := range others[:int(nearer+atEdge)] {
		weight := 1.0
		if distance(other) == edge {
			weight = (float64(k) - nearer) / atEdge
		}
		if rule.Votes == Triangular {
			if weight *= 1e-6; distance(other) < beyond {
				weight += 1 - distance(other)/beyond
			}
		}
		weight /= math.Pow(float64(counts[label.ClassOf[other]]), rule.Balance)
		shares[label.ClassOf[other]] += weight * label.Amount(int32(other))
		total += weight
	}
	floats.Scale(1/total, shares)
	return shares
}

func slowSummary(shares [][]float64, label dataset.Label) (s Summary) {
	n := float64(len(shares))
	if label.Numeric() {
		var predicted []float64
		for row, share := range shares {
			predicted, s.MAE = append(predicted, share[0]), s.MAE+math.Abs(share[0]-label.Values[row])/n
		}
		s.R2 = stat.RSquaredFrom(predicted, label.Values[:len(shares)], nil)
		return s
	}
	classes := float64(len(label.Classes))
	for class := range label.Classes {
		var rows, right, chosen, ordered float64
		for row, own := range shares {
			won := 0.0
			if most := slices.Max(own); own[class] > most-1e-11 {
				won = 1 / float64(floats.Count(func(v float64) bool { return v > most-1e-11 }, own))
			}
			if chosen += won; int(label.ClassOf[row]) != class {
				continue
			}
			rows, right = rows+1, right+won
			for other, theirs := range shares {
				if gap := onGrid(own[class]) - onGrid(theirs[class]); int(label.ClassOf[other]) != class && gap >= 0 {
					ordered += min(1, 0.5+gap*0x1p40)
				}
			}
		}
		s.Accuracy, s.BalancedAccuracy = s.Accuracy+right/n, s.BalancedAccuracy+right/rows/classes
		s.MacroF1, s.AUC = s.MacroF1+2*right/(rows+chosen)/classes, s.AUC+ordered/rows/(n-rows)/classes
	}
	return s
}

// randomTable has whole cells, so that many distances tie. Its first rows hold every class.
func randomTable(r *rand.Rand, classes int) (knn.Problem, dataset.Label) {
	p := knn.Problem{Rows: matrix.New(40+r.IntN(100), 1+r.IntN(4))}
	for i, levels := 0, 2+r.IntN(12); i < len(p.Rows.Data); i++ {
		p.Rows.Data[i] = float64(r.IntN(levels))
	}
	names, values := make([]string, p.Rows.Rows), make([]float64, p.Rows.Rows)
	for row, grouped := 0, r.IntN(2) == 0; row < p.Rows.Rows; row++ {
		if names[row], values[row] = strconv.Itoa(min(r.IntN(classes+2), max(classes-1, 0))), r.NormFloat64(); row < classes {
			names[row] = strconv.Itoa(row)
		}
		if grouped {
			p.Groups = append(p.Groups, r.Int32N(12))
		}
	}
	if classes == 0 {
		return p, dataset.NewTarget("y", values)
	}
	return p, dataset.NewLabel("y", names)
}

func scoreRows(t *testing.T, job Job, p knn.Problem, label dataset.Label) []Result {
	lists, err := knn.Search(t.Context(), p, []metric.Distance{metric.Norm(1)}, Depth(job.Rules...), knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	scorer := NewScorer(job, dataset.Labels{label}, &dataset.Units{Of: indices.Below[int32](p.Count()), Count: p.Count()})
	if err := scorer.Add(t.Context(), lists[0], p); err != nil {
		t.Fatal(err)
	}
	results, err := scorer.Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestScoresMatchVotesWrittenOut(t *testing.T) {
	for seed := range uint64(60) {
		r, measure := random.New(seed, "test"), Measures()[seed%6]
		classes := 2 + r.IntN(3)
		if measure.Numeric() {
			classes = 0
		}
		p, label := randomTable(r, classes)
		p, job := p.Leading(r.IntN(2)*30), Job{Measure: measure}
		for _, k := range []int{1, 4, 15} {
			job.Rules = append(job.Rules, Rule{k, knn.Shared, Equal, measure.Balance()}, Rule{k, knn.Shared, Triangular, measure.Balance()})
		}
		for _, got := range scoreRows(t, job, p, label) {
			shares := make([][]float64, p.Count())
			for row := range shares {
				shares[row] = slowShares(p, label, got.Rule, row)
			}
			want := slowSummary(shares, label)
			for _, m := range Measures() {
				if !(math.Abs(m.In(got.Summary)-m.In(want)) < 1e-9) {
					t.Errorf("seed %d, %+v: %s is %v, want %v", seed, got.Rule, m, m.In(got.Summary), m.In(want))
				}
			}
			if total := floats.Sum(got.Evidence.Scores) * got.Unit; !(math.Abs(total-got.Score) < 1e-9 && got.Interval.Low <= got.Score && got.Score <= got.Interval.High) {
				t.Errorf("seed %d, %+v: %s is %v, but its evidence sums to %v and its interval is %+v", seed, got.Rule, measure, got.Score, total, got.Interval)
			}
		}
	}
}

func TestASmallClassWidensAMeanOverClasses(t *testing.T) {
	p, names := knn.Problem{Rows: matrix.New(1000, 1)}, slices.Repeat([]string{"common"}, 1000)
	for row := range names {
		if p.Rows.Data[row] = float64(row); row%200 == 100 {
			names[row] = "rare"
		}
	}
	got := scoreRows(t, Job{Rules: []Rule{{5, knn.Shared, Equal, 0}}, Measure: BalancedAccuracy}, p, dataset.NewLabel("y", names))[0]
	// Clopper-Pearson bounds the recall of 0 in 5 at 0.5218.
	if want := (1 + 0.5218) / 2; math.Abs(got.Interval.High-want) > 1e-4 {
		t.Errorf("the interval ends at %v, want %v", got.Interval.High, want)
	}
}
