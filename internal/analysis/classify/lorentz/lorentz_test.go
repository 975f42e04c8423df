package lorentz

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

// drawRows returns z-scored rows in units of two. Coarse ones tie often.
func drawRows(seed uint64, n, columns, classes int, coarse bool) split.Rows {
	draw := random.New(seed, "rows")
	rows := split.Rows{Dense: matrix.New(n, columns), Classes: classes}
	for i := range n {
		rows.ClassOf, rows.Units = append(rows.ClassOf, int32(i%classes)), append(rows.Units, int32(i/2))
		for j := range columns {
			if rows.Row(i)[j] = draw.NormFloat64() + float64(i%classes*(j%3)); coarse {
				rows.Row(i)[j] = math.Round(rows.At(i, j))
			}
		}
	}
	rows.Dense = scale.Fit(context.Background(), scale.ZScore, rows.Dense).Apply(context.Background(), rows.Dense)
	return rows
}

// commonest returns the commonest label, and the earliest of several.
func commonest(labels []int32) int32 {
	counts := make(map[int32]int)
	for _, label := range labels {
		counts[label]++
	}
	return slices.MaxFunc(labels, func(a, b int32) int { return counts[a] - counts[b] })
}

func slowCurve(c Classifier, queries split.Rows, leaveOut bool, compression Compression) Curve {
	curve, ratio := make(Curve, len(c.Pairs)), float64(compression.B)/float64(compression.A)
	for q, truth := range queries.ClassOf {
		var votes []int32
		for k, pair := range c.Pairs {
			var rows []int
			distances := make([]float64, c.Train.Rows)
			for row := range distances {
				x, y := c.Train.At(row, pair.I)-queries.At(q, pair.I), ratio*(c.Train.At(row, pair.J)-queries.At(q, pair.J))
				if distances[row] = math.Round(1e9 * math.Abs(x*x+float64(c.Metric)*y*y)); !leaveOut || c.Train.Units[row] != queries.Units[q] {
					rows = append(rows, row)
				}
			}
			slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
			var nearest []int32
			for _, row := range rows[:min(3, len(rows))] {
				nearest = append(nearest, c.Train.ClassOf[row])
			}
			if votes = append(votes, commonest(nearest)); commonest(votes) == truth {
				curve[k]++
			}
		}
	}
	return curve
}

func TestEveryPathMatchesSorting(t *testing.T) {
	grid := Grid()
	for seed, n := range []int{3, 4, 5, 17, 32, 33} {
		classes, coarse := 2+seed%3, seed%2 == 0
		train, test := drawRows(uint64(seed), n, 4, classes, coarse), drawRows(99, 9, 4, classes, coarse)
		pairs, _ := SelectPairs(t.Context(), train)
		for _, metric := range []Metric{Lorentzian, Euclidean} {
			c := Classifier{train, pairs, metric}
			for leaveOut, queries := range map[bool]split.Rows{false: test, true: train} {
				for _, compressions := range [][]Compression{grid, {{3, 7}}} {
					var want []Curve
					for _, compression := range compressions {
						want = append(want, slowCurve(c, queries, leaveOut, compression))
					}
					for _, path := range cpu.Available() {
						if got, _ := c.curves(t.Context(), path, queries, leaveOut, compressions); !slices.EqualFunc(got, want, slices.Equal) {
							t.Errorf("%v differs on %d rows, metric %v, leaving out %t", path, n, metric, leaveOut)
						}
					}
				}
			}
		}
	}
}

func TestSiftingManyRowsLosesNoNeighbour(t *testing.T) {
	grid := Grid()
	for seed, n := range []int{fewRows + 1, fewRows + 3, 128, 129} {
		train := drawRows(uint64(seed), n, 2, 3, seed%2 == 0)
		test := drawRows(99, 9, 2, 3, seed%2 == 0)
		test.Data[0], test.Data[3], test.Data[4], test.Data[5] = 1e3, -1e3, 40, 40
		for _, metric := range []Metric{Lorentzian, Euclidean} {
			c := Classifier{train, []Pair{{I: 0, J: 1}}, metric}
			for leaveOut, queries := range map[bool]split.Rows{false: test, true: train} {
				for _, compressions := range [][]Compression{grid, {{1, 1}, {1, 20}}} {
					every := 1 + len(compressions)/30 // The oracle is slow.
					for _, path := range cpu.Available() {
						got, _ := c.curves(t.Context(), path, queries, leaveOut, compressions)
						for i := int(path) % every; i < len(got); i += every {
							if !slices.Equal(got[i], slowCurve(c, queries, leaveOut, compressions[i])) {
								t.Errorf("%v differs on %d rows, metric %v, %v, leaving out %t", path, n, metric, compressions[i], leaveOut)
							}
						}
					}
				}
			}
		}
	}
}

// awkwardCells turn a normal number into a cell of a column in which most rows tie.
var awkwardCells = map[string]func(x float64) float64{
	"binary": func(x float64) float64 { return math.Copysign(1, x) },
	"coded":  func(x float64) float64 { return x + 1e9*math.Floor(min(math.Abs(x)/2, 1)) },
	"faint":  func(x float64) float64 { return x + 3e4*math.Floor(min(math.Abs(x)/2, 1)) },
}

func mapCells(rows split.Rows, cell func(float64) float64) split.Rows {
	for i, x := range rows.Data {
		rows.Data[i] = cell(x)
	}
	rows.Dense = scale.Fit(context.Background(), scale.ZScore, rows.Dense).Apply(context.Background(), rows.Dense)
	return rows
}

func TestStoppingAtCopiesLosesNoNeighbour(t *testing.T) {
	grid := Grid()
	for name, cell := range awkwardCells {
		train := mapCells(drawRows(1, 150, 2, 3, false), cell)
		for _, metric := range []Metric{Lorentzian, Euclidean} {
			c := Classifier{train, []Pair{{I: 0, J: 1}}, metric}
			for _, leaveOut := range []bool{false, true} {
				for _, path := range cpu.Available() {
					got, _ := c.curves(t.Context(), path, train, leaveOut, grid)
					for _, i := range []int{0, 19, 100 + int(path), 254} {
						if !slices.Equal(got[i], slowCurve(c, train, leaveOut, grid[i])) {
							t.Errorf("%s cells: %v differs with metric %v, %v, leaving out %t", name, path, metric, grid[i], leaveOut)
						}
					}
				}
			}
		}
	}
}

func TestPairsMatchTheDefinition(t *testing.T) {
	train := drawRows(1, 31, 60, 3, false)
	for i := range train.Rows {
		train.Row(i)[2] = -train.At(i, 59) // Collinear with a useful column.
	}
	covariance := func(rows split.Rows) *mat.Dense { // Weighted by the rows' number.
		var c mat.SymDense
		var weighted mat.Dense
		stat.CovarianceMatrix(&c, mat.NewDense(rows.Rows, 2, rows.Data), nil)
		weighted.Scale(float64(rows.Rows-1), &c)
		return &weighted
	}
	members := make([][]int, 3)
	for row, class := range train.ClassOf {
		members[class] = append(members[class], row)
	}
	var want []Pair
	for i := range train.Cols {
		for j := i + 1; j < train.Cols; j++ {
			pair, within := train.SelectColumns(i, j), mat.NewDense(2, 2, nil)
			for _, rows := range members {
				within.Add(within, covariance(pair.Select(rows)))
			}
			var quotient mat.Dense
			if (i != 2 || j != 59) && quotient.Solve(within, covariance(pair)) == nil {
				want = append(want, Pair{i, j, quotient.Trace()})
			}
		}
	}
	slices.SortFunc(want, func(a, b Pair) int { return cmp.Compare(b.Score, a.Score) })
	got, _ := SelectPairs(t.Context(), train)
	if !slices.EqualFunc(got, want[:MaxPairs], func(a, b Pair) bool { return math.Abs(a.Score-b.Score) < 1e-9 }) || got[0].I != want[0].I || got[0].J != want[0].J {
		t.Errorf("got %v, want %v", got, want[:MaxPairs])
	}
	if twins, _ := SelectPairs(t.Context(), train.SelectColumns(2, 59, 59)); !slices.Equal(twins, []Pair{{0, 1, 0}, {0, 2, 0}, {1, 2, 0}}) {
		t.Errorf("collinear columns give %v", twins)
	}
}

func TestTiesGoToMorePairsAndThenTheEarlierCompression(t *testing.T) {
	if index, k := Best([]Curve{{5, 1, 1}, {5, 5, 4}, {1, 5, 1}}); index != 1 || k != 2 {
		t.Errorf("chose curve %d at k = %d", index, k)
	}
	if grid := Grid(); len(grid) != 255 || grid[0] != (Compression{1, 1}) || grid[20] != (Compression{2, 1}) {
		t.Errorf("the grid is %v", grid)
	}
}

func BenchmarkLeaveOneOut(b *testing.B) {
	train := drawRows(1, 150, 18, 2, false)
	pairs, _ := SelectPairs(b.Context(), train)
	for name, metric := range map[string]Metric{"lorentzian": Lorentzian, "euclidean": Euclidean} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Classifier{train, pairs, metric}.LeaveOneOut(b.Context(), Grid())
			}
		})
	}
}

// BenchmarkCliffs times columns in which most rows tie, after plain ones.
func BenchmarkCliffs(b *testing.B) {
	run := func(name string, train split.Rows) {
		pairs, _ := SelectPairs(b.Context(), train)
		b.Run("classify/"+name, func(b *testing.B) {
			for b.Loop() {
				Classifier{train, pairs, Lorentzian}.LeaveOneOut(b.Context(), Grid())
				Classifier{train, pairs, Euclidean}.LeaveOneOut(b.Context(), Grid())
			}
		})
	}
	run("plain", drawRows(1, 1000, 20, 2, false))
	for _, name := range []string{"binary", "coded"} {
		run(name, mapCells(drawRows(1, 1000, 20, 2, false), awkwardCells[name]))
	}
}

func BenchmarkSelectPairs(b *testing.B) {
	train := drawRows(1, 34, 2000, 2, false)
	for b.Loop() {
		SelectPairs(b.Context(), train)
	}
}
