package bootstrap

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/lists"
)

// unitsOf makes each run of size rows a unit.
func unitsOf(rows, size int) *dataset.Units {
	units := &dataset.Units{Of: make([]int32, rows), Count: (rows + size - 1) / size}
	for row := range units.Of {
		units.Of[row] = int32(row / size)
	}
	return units
}

func TestIntervalMatchesResamplesWrittenOut(t *testing.T) {
	for _, tt := range []struct{ rows, unitSize int }{{2, 1}, {37, 1}, {700, 1}, {700, 11}, {9000, 3000}} {
		source, units := random.New(1, "test"), unitsOf(tt.rows, tt.unitSize)
		lossOf, losses, accuracy := make([]float64, tt.rows), make(Losses), 1.0
		for row := range lossOf {
			if lossOf[row] = float64(source.IntN(3)) / 2; lossOf[row] > 0 {
				losses[lossOf[row]] = append(losses[lossOf[row]], []int32{int32(row)})
			}
			accuracy -= lossOf[row] / float64(tt.rows)
		}
		r, resampled := Draw(t.Context(), units, 7), make([]float64, Draws)
		for draw := range resampled {
			var right, all float64
			for row, loss := range lossOf {
				count := float64(r.blocks[draw/lanes][units.Of[row]][draw%lanes])
				right, all = right+count*(1-loss), all+count
			}
			resampled[draw] = right / all
		}
		slices.Sort(resampled)
		const rank, widening = 52, 1.5 // The rank is 2.5% of the draws, rounded up.
		wantLow, wantHigh := RateInterval(accuracy, accuracy-widening*(accuracy-resampled[rank-1]), accuracy+widening*(resampled[Draws-rank]-accuracy), units.Count)
		if low, high := r.Interval(accuracy, losses, widening); !(math.Abs(low-wantLow)+math.Abs(high-wantHigh) < 1e-12) {
			t.Errorf("%+v: got %v to %v, want %v to %v", tt, low, high, wantLow, wantHigh)
		}
	}
}

// Turned tables must estimate the spread as well as independent resamples would,
// also where the rows are copies, which sort side by side.
func TestTurnsAreAsGoodAsFreshResamples(t *testing.T) {
	for _, rows := range []int{100, 1000, 10_000} {
		truth, missed := dataset.Label{Classes: []string{"a", "b"}, ClassOf: make([]int32, rows)}, indices.Below[int32](rows/4)
		for _, row := range missed {
			truth.ClassOf[row] = 1
		}
		units := dataset.Order(t.Context(), matrix.New(rows, 1), dataset.Labels{truth}, nil)
		ratios, counts := make([]float64, 100), make([]int, Draws)
		for seed := range ratios {
			r := Draw(t.Context(), units, uint64(seed))
			r.set(missed).countRows(counts, r.blocks[:])
			ratios[seed] = stat.StdDev(lists.Map(counts, func(n int) float64 { return float64(n) }), nil) / math.Sqrt(0.25*0.75*float64(rows))
		}
		// The deviation of independent draws has a relative error of 1/sqrt(2 Draws).
		mean, spread := stat.MeanStdDev(ratios, nil)
		if math.Abs(mean-1) > 0.006 || spread > 1.25/math.Sqrt(2*Draws) {
			t.Errorf("%d rows: the deviation is %.4f ± %.4f of the binomial one", rows, mean, spread)
		}
	}
}

func TestWideningMatchesItsFormula(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, rows := random.New(rapid.Uint64().Draw(t, "seed"), "test"), rapid.IntRange(4, 40).Draw(t, "rows")
		units := unitsOf(rows, rapid.IntRange(1, 3).Draw(t, "unit size"))
		e, linked := make([]float64, rows), make(map[[2]int]bool)
		for row := range e {
			e[row] = r.NormFloat64() + 0.2
		}
		voters := make([][]int32, rows)
		for row := range voters {
			for _, voter := range r.Perm(rows)[:r.IntN(5)] {
				if units.Of[voter] != units.Of[row] {
					voters[row] = append(voters[row], int32(voter))
					linked[[2]int{row, voter}], linked[[2]int{voter, row}] = true, true
				}
			}
		}
		pairs := NewPairs(rows, func(dst []int32, row int) []int32 { return append(dst, voters[row]...) })
		var own, across float64
		for i := range e {
			for j := range e {
				if units.Of[i] == units.Of[j] {
					own += e[i] * e[j]
				} else if linked[[2]int{i, j}] {
					across += e[i] * e[j]
				}
			}
		}
		got, want := Widening(e, units, pairs), math.Sqrt(max(LeastWidening*LeastWidening, (own+across)/own))
		if !(math.Abs(got-want) < 1e-6*want) {
			t.Fatalf("the widening is %v, want %v", got, want)
		}
	})
}

func TestRateInterval(t *testing.T) {
	for _, tt := range []struct {
		name                               string
		rate, low, high, wantLow, wantHigh float64
	}{
		{"as it is", 0.5, 0.4, 0.6, 0.4, 0.6},
		{"clipped", 0.5, -0.4, 1.4, 0, 1},
		{"pulled towards a half", 0.9, 0.8, 1, 0.76, 1},
		{"no errors, as Clopper-Pearson", 1, 1, 1, 0.963783, 1},
		{"nothing right", 0, 0, 0, 0, 0.036217},
	} {
		if low, high := RateInterval(tt.rate, tt.low, tt.high, 100); math.Abs(low-tt.wantLow)+math.Abs(high-tt.wantHigh) > 1e-6 {
			t.Errorf("%s: got %v to %v, want %v to %v", tt.name, low, high, tt.wantLow, tt.wantHigh)
		}
	}
}
