package stylometry

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/analysis/stylometry/sweep"
	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/search/metric"
)

// write returns a text in an author's own mix of 60 words.
func write(r *rand.Rand, author int) Text {
	habits, words := rand.New(rand.NewPCG(uint64(author), 0)), []string(nil)
	for word := range rune(60) {
		rate := 400 / float64(word+4) * math.Exp(0.4*habits.NormFloat64()+0.2*r.NormFloat64())
		words = append(words, slices.Repeat([]string{string([]rune{'a' + word%26, 'a' + word/26})}, int(rate))...)
	}
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	split, _ := tokens.Split([]byte(strings.Join(words, " ")))
	return Text{Title: Title{Author: fmt.Sprint(author)}, Tokens: split}
}

func texts(r *rand.Rand, n, firstAuthor, authors int) (all []Text) {
	for i := range n {
		all = append(all, write(r, firstAuthor+i%authors))
	}
	return all
}

func build(t *testing.T, known, unknown []Text, slice int) *Corpus {
	c, err := NewCorpus(t.Context(), known, unknown, Options{Features: Features{N: 1}, Most: 40, Slice: slice})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestDistancesFollowTheirFormulas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	c := build(t, texts(r, 6, 0, 3), texts(r, 1, 0, 1), 0)
	const n = 25
	a, b := c.Unknown.Rows.Row(0)[:n], c.Known.Rows.Row(2)[:n]
	za, zb, want := make([]float64, n), make([]float64, n), make(map[string]float64)
	var minima, maxima float64
	for j := range n {
		mean, sd := stat.MeanStdDev(c.Known.Rows.Column(j), nil)
		za[j], zb[j] = (a[j]-mean)/sd, (b[j]-mean)/sd
		want["eder"] += math.Abs(za[j]-zb[j]) * float64(n-(j+1)+2) / n
		want["simple"] += math.Abs(math.Sqrt(a[j]) - math.Sqrt(b[j]))
		minima, maxima = minima+min(a[j], b[j]), maxima+max(a[j], b[j])
	}
	cosine := func(a, b []float64) float64 { return 1 - floats.Dot(a, b)/floats.Norm(a, 2)/floats.Norm(b, 2) }
	want["delta"], want["argamon"] = floats.Distance(za, zb, 1)/n, floats.Distance(za, zb, 2)/n
	want["wurzburg"], want["cosine"], want["minmax"] = cosine(za, zb), cosine(a, b), 1-minima/maxima
	want["l0.5"], want["linf"] = floats.Distance(za, zb, 0.5)/n/n, floats.Distance(za, zb, math.Inf(1))
	for _, method := range append(NamedMethods(), OfNorm(metric.Norm(0.5)), OfNorm(metric.Norm(math.Inf(1)))) {
		table, err := Setting{method, n}.Table(t.Context(), c)
		if got := table.At(6, 2); err != nil || !(math.Abs(got/want[method.Name]-1) < 1e-10) {
			t.Errorf("%s is %v, want %v; %v", method.Name, got, want[method.Name], err)
		}
	}
}

func TestAHeldOutTextIsMeasuredAsAnUnknownOne(t *testing.T) {
	all := texts(rand.New(rand.NewPCG(3, 4)), 7, 0, 3)
	for _, slice := range []int{0, 500} {
		for _, method := range NamedMethods() {
			s := Setting{method, 40}
			candidates, err := s.Candidates(t.Context(), build(t, all[1:], all[:1], slice), 1)
			if err != nil {
				t.Fatal(err)
			}
			var shares float64
			for _, c := range candidates[0] {
				shares += c.Share
				if held, _ := s.holdOut(t.Context(), build(t, all, nil, slice), 0, "0", false); c.Author == "0" && math.Abs(stat.Mean(held, nil)/c.Distance-1) > 1e-12 {
					t.Errorf("%s, slices of %d: %v held out, and %v as an unknown", method.Name, slice, held, c.Distance)
				}
			}
			if math.Abs(shares-1) > 1e-12 {
				t.Errorf("%s: the shares add up to %v", method.Name, shares)
			}
		}
	}
}

func TestSharesCountTheDrawsThatEachSliceGives(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	c, s := build(t, texts(r, 6, 0, 3), texts(r, 1, 7, 1), 300), Setting{Delta, 20}
	known, unknown := s.Rows(t.Context(), c)
	want := make(map[string]float64)
	for number := range draws {
		for slice := range unknown.Rows {
			distances := make([]float64, known.Rows)
			for _, j := range sweep.NewDraw(1, number, []int{20}, 0.5)[0] {
				for row := range distances {
					distances[row] += math.Abs(known.At(row, j) - unknown.At(slice, j))
				}
			}
			want[c.Known.Titles[c.Known.TextOf[floats.MinIdx(distances)]].Author] += 1 / float64(draws*unknown.Rows)
		}
	}
	candidates, err := s.Candidates(t.Context(), c, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, got := range candidates[0] {
		if math.Abs(got.Share-want[got.Author]) > 1e-12 {
			t.Errorf("author %s has a share of %v, want %v", got.Author, got.Share, want[got.Author])
		}
	}
}

func TestChancePCountsTheShufflesThatDoAsWell(t *testing.T) {
	// Six texts pair off in 15 ways. One setting finds the true pairs, and one another way.
	c := build(t, texts(rand.New(rand.NewPCG(1, 1)), 6, 0, 3), nil, 0)
	right := func(dst []int32, row int) []int32 { return append(dst, int32(row+3)%6) }
	wrong := func(dst []int32, row int) []int32 { return append(dst, int32(row^1)) }
	for _, tt := range []struct {
		settings []bootstrap.Voters
		want     float64
	}{{[]bootstrap.Voters{right}, 1.0 / 15}, {[]bootstrap.Voters{right, wrong}, 2.0 / 15}, {[]bootstrap.Voters{wrong}, 1}} {
		if p, err := ChanceP(t.Context(), c, tt.settings, 1); err != nil || math.Abs(p-tt.want) > 0.025 {
			t.Errorf("p = %v, want about %v; %v", p, tt.want, err)
		}
	}
}
