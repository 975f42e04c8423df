package sweep

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

func newProblem(rows, classes, draws int, counts []int, cell func(row int) float64) Problem {
	p := Problem{Rows: matrix.New(rows, counts[len(counts)-1])}
	names := make([]string, rows)
	for row := range rows {
		names[row] = strconv.Itoa(row % classes)
		for j := range p.Rows.Cols {
			p.Rows.Row(row)[j] = cell(row)
		}
	}
	p.Truth = dataset.NewLabel("class", names)
	for number := range draws {
		p.Draws = append(p.Draws, NewDraw(1, number, counts, 0.5))
	}
	p.Draws = append(p.Draws, NewDraw(1, 0, counts, 1))
	return p
}

func TestEveryPathScoresAsTheSearchEngineDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	distances := []metric.Distance{metric.Norm(0.01), metric.Norm(0.3), metric.Norm(1), metric.Norm(2), metric.Norm(9.7), metric.Norm(1000), metric.Norm(math.Inf(1)), metric.Cosine}
	for name, cell := range map[string]func(int) float64{
		"normal":    func(int) float64 { return r.NormFloat64() },
		"ties":      func(int) float64 { return float64(r.IntN(3)) },
		"near ties": func(int) float64 { return float64(r.IntN(2)) * (1 + 1e-7*r.Float64()) },
		"offset":    func(int) float64 { return 1e9 + r.Float64() },
		"tiny":      func(int) float64 { return 1e-200 * r.Float64() },
		"wide":      func(int) float64 { return math.Exp2(30 * r.Float64()) },
		"too wide":  func(int) float64 { return math.Exp2(-400 * r.Float64()) },
		"constant":  func(int) float64 { return 3 },
	} {
		for _, rows := range []int{2, 17, 41} {
			p := newProblem(rows, 3, 3, []int{1, 7, 12, 30}, cell)
			for row := 0; rows == 17 && row < rows; row++ {
				p.Groups = append(p.Groups, int32(row/3))
			}
			var got [][][]Scores
			for _, path := range cpu.Available() {
				scores, err := run(t.Context(), p, distances, func(int) {}, kernels[path])
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, scores)
			}
			for number, draw := range p.Draws {
				for count, columns := range draw {
					sample := knn.Problem{Rows: matrix.SelectColumns(p.Rows, columns), Groups: p.Groups}
					lists, err := knn.Search(t.Context(), sample, distances, 1, knn.Options{})
					if err != nil {
						t.Fatal(err)
					}
					for i, l := range lists {
						tally := score.NewTally(p.Truth)
						if err := l.Ballots(t.Context(), sample, knn.Shared, []int{1}, dataset.Labels{p.Truth}, func(b knn.Ballot) { tally.Add(b.Query, b) }); err != nil {
							t.Fatal(err)
						}
						want := tally.Finish()
						for path, scores := range got {
							f1, accuracy := scores[i][count].MacroF1[number], scores[i][count].Accuracy[number]
							if !(math.Abs(f1-want.MacroF1)+math.Abs(accuracy-want.Accuracy) < 1e-12) {
								t.Fatalf("%s, %d rows, %v, %v, columns %v: got %v and %v, want %+v", name, rows, cpu.Path(path), l.Distance, columns, f1, accuracy, want)
							}
						}
					}
				}
			}
		}
	}
}

func TestTermsKeepTheirErrorBound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, path := range cpu.Available() {
		k := kernels[path]
		const columns = 1000
		a, b, terms := make([]float64, columns*2*k.lanes), make([]float64, columns*2*k.lanes), make([]float32, columns*rotations*k.lanes)
		for _, p := range []float64{0.01, 0.1, 0.7, 1, 3.3, 10, 999.9} {
			for i := range a {
				a[i] = math.Exp2(min(100, 99/p)*(2*r.Float64()-1)*math.Pow(r.Float64(), 4)) * float64(min(1, i%50))
			}
			k.raise(terms, a, b, newPower(p))
			for i, got := range terms {
				want := max(math.Pow(a[i/(rotations*k.lanes)*2*k.lanes+i%k.lanes], p), math.Exp2(-widestPower))
				if off := math.Abs(float64(got)/want - 1); !(off <= newPower(p).relativeError()) {
					t.Fatalf("%v, p = %v: a term of %v is off by %g", path, p, want, off)
				}
			}
		}
	}
}

func TestASampleIsUniformAndIgnoresTheOtherCounts(t *testing.T) {
	const draws = 6000
	seen := make(map[[2]int]int)
	for number := range draws {
		sample := NewDraw(7, number, []int{2, 4, 9}, 0.5)[1]
		if alone := NewDraw(7, number, []int{4}, 0.5)[0]; !slices.Equal(sample, alone) {
			t.Fatalf("draw %d is %v among other counts, and %v alone", number, sample, alone)
		}
		seen[[2]int(sample)]++
	}
	for sample, times := range seen {
		if len(seen) != 6 || math.Abs(float64(times)-draws/6) > 120 { // Four deviations.
			t.Errorf("%v, one of %d samples, came %d times in %d", sample, len(seen), times, draws)
		}
	}
}

// BenchmarkPaperGrid is one corpus of the stylometry paper: 100 texts, 100 exponents,
// 10 word counts and 100 draws.
func BenchmarkPaperGrid(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	var distances []metric.Distance
	for tenths := range 100 {
		distances = append(distances, metric.Norm(float64(tenths+1)/10))
	}
	for b.Loop() {
		p := newProblem(100, 33, 100, []int{100, 200, 300, 400, 500, 600, 700, 800, 900, 1000}, func(int) float64 { return r.NormFloat64() })
		if _, err := Run(b.Context(), p, distances, func(int) {}); err != nil {
			b.Fatal(err)
		}
	}
}
