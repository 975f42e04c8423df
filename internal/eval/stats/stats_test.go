package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRanksTieWhatOnlyRoundingParts(t *testing.T) {
	for _, scale := range []float64{1e-100, 1, 1e100} {
		got := Ranks([]float64{0.3 * scale, 0, math.Nextafter(0.3, 1) * scale, -scale, 0.300000001 * scale})
		if want := []float64{3.5, 2, 3.5, 1, 5}; !slices.Equal(got, want) {
			t.Errorf("at scale %g the ranks are %v, want %v", scale, got, want)
		}
	}
}

// The expected values are SciPy's studentized_range.ppf(1-alpha, m, inf) / sqrt(2).
func TestNemenyiQ(t *testing.T) {
	for _, tt := range []struct {
		methods     int
		alpha, want float64
	}{
		{2, 0.05, 1.9599639845400534}, {3, 0.1, 2.0522927304967755}, {8, 0.05, 3.030878449614413}, {8, 0.001, 4.1172906099334785},
		{100, 0.05, 4.302488463597363}, {1000, 0.01, 5.546454808066277}, {5, 0.9, 0.8919430746478573},
		{2, math.Erfc(12 / math.Sqrt2), 12}, // For two methods, q is a normal quantile.
	} {
		if got := NemenyiQ(tt.methods, tt.alpha); math.Abs(got-tt.want) > 1e-9 {
			t.Errorf("NemenyiQ(%d, %g) = %v, want %v", tt.methods, tt.alpha, got, tt.want)
		}
	}
}

func drawScores(t *rapid.T, n int) []float64 {
	tenths := rapid.Map(rapid.IntRange(0, 6), func(i int) float64 { return 0.7 + float64(i)/10 })
	return rapid.SliceOfN(tenths, n, n).Draw(t, "scores")
}

func countedRank(values []float64, of float64) float64 {
	rank := 0.5
	for _, v := range values {
		rank += float64(count(v < of)) + float64(count(v == of))/2
	}
	return rank
}

func TestFriedmanIsEquation15(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		methods := rapid.IntRange(2, 6).Draw(t, "methods")
		scores := make([][]float64, rapid.IntRange(1, 8).Draw(t, "tasks"))
		m, n := float64(methods), float64(len(scores))
		means := make([]float64, methods)
		var squares, meanSquares float64
		for i := range scores {
			scores[i] = drawScores(t, methods)
			for j, score := range scores[i] {
				rank := countedRank(scores[i], score)
				means[j] += rank / n
				squares += rank * rank
			}
		}
		for _, mean := range means {
			meanSquares += mean * mean
		}
		want := n * n * (m - 1) * (4*meanSquares - m*(m+1)*(m+1)) / max(1, 4*squares-n*m*(m+1)*(m+1))
		if got := Friedman(scores); !(math.Abs(got.ChiSquare-want) < 1e-9 && got.PValue > 0 && got.PValue <= 1) {
			t.Fatalf("got %+v, want a statistic of %v", got, want)
		}
	})
}

func TestExactWilcoxonCountsEverySignPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 12).Draw(t, "tasks")
		a, b := drawScores(t, n), drawScores(t, n)
		var sizes []float64
		observed := 0
		for i := range a {
			if tenths := math.Round(10 * (a[i] - b[i])); tenths != 0 {
				observed |= count(tenths > 0) << len(sizes)
				sizes = append(sizes, math.Abs(tenths))
			}
		}
		statistic := func(signs int) (sum float64) {
			for i, size := range sizes {
				sum += float64(2*(signs>>i&1)-1) * countedRank(sizes, size)
			}
			return math.Abs(sum)
		}
		extreme, limit := 0, statistic(observed)
		for signs := range 1 << len(sizes) {
			extreme += count(statistic(signs) >= limit)
		}
		if got, want := Wilcoxon(a, b).PValue, math.Ldexp(float64(extreme), -len(sizes)); got != want {
			t.Fatalf("p = %v, want %v", got, want)
		}
	})
}

func TestWilcoxonIsExactUpToFifteenDifferences(t *testing.T) {
	rising := []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}
	if got, want := Wilcoxon(rising[:16], make([]float64, 16)), (SignedRanks{Wins: 15, PValue: 2.0 / (1 << 15)}); got != want {
		t.Errorf("15 differences give %+v, want %+v", got, want)
	}
	z := 68 / math.Sqrt(16*17*33/24.0)
	if got, want := Wilcoxon(rising, make([]float64, 17)).PValue, math.Erfc(z/math.Sqrt2); math.Abs(got-want) > 1e-15 {
		t.Errorf("16 differences give %v, want %v", got, want)
	}
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.75, 0.125, 0.03125, 0.625, 0.140625})
	if want := []float64{1, 0.5, 0.15625, 1, 0.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoPostHocVerdictWithoutARejection(t *testing.T) {
	ranking := Ranking{MeanRanks: []float64{1, 2, 3}, PValue: 0.06}
	if got := ranking.TiedWithBest(1.5, 0.05); slices.Contains(got, false) {
		t.Errorf("at 0.05: %v", got)
	}
	if got := ranking.TiedWithBest(1.5, 0.1); !slices.Equal(got, []bool{false, true, true}) {
		t.Errorf("at 0.1: %v", got)
	}
}

func TestZTest(t *testing.T) {
	// Three classes of 50 have 7500 unlike pairs, so v = 1/450.
	test := NewZTest([]int{50, 50, 50}, 150, 3)
	if want := normalCDF(-0.01*math.Sqrt(150*450/8.0)) / 3; math.Abs(test.Level-want) > 1e-15 {
		t.Errorf("the level is %v, want %v", test.Level, want)
	}
	if test.Differ(1, 1) || test.Differ(0, 0) || test.Differ(0.9, 0.88) || !test.Differ(0.9, 0.8) {
		t.Error("only 0.9 and 0.8 should differ")
	}
}

func BenchmarkNemenyiQ(b *testing.B) {
	for b.Loop() {
		NemenyiQ(100, 0.05)
	}
}
