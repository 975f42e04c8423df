package cli

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// runOnNumbers saves rows under a header, and runs a command on that file.
func runOnNumbers(t *testing.T, header string, rows [][]float64, command string) (records [][]string, stderr string) {
	t.Helper()
	table, folder := [][]string{strings.Split(header, ",")}, t.TempDir()
	for _, row := range rows {
		cells := make([]string, len(row))
		for j, x := range row {
			cells[j] = strconv.FormatFloat(x, 'f', -1, 64)
		}
		table = append(table, cells)
	}
	writeCells(t, filepath.Join(folder, "x.csv"), table)
	records, stderr, err := runInFolder(t, folder, append(strings.Fields(command), "x.csv")...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, stderr)
	}
	return records, stderr
}

func rowsOf(n int, row func(i int) []float64) (rows [][]float64) {
	for i := range n {
		rows = append(rows, row(i))
	}
	return rows
}

func TestHugeCellsLeaveScoresFreeOfColumnOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rows := rowsOf(400, func(i int) []float64 {
		row := make([]float64, 8)
		for j := range row {
			if row[j] = math.Round(10*r.NormFloat64()) / 10; r.IntN(100) == 0 {
				row[j] = 1e9
			}
		}
		return append(row, float64(i%3))
	})
	scores := func() (lines []string) {
		records, _ := runOnNumbers(t, "a,b,c,d,e,f,g,h,kind", rows, "compare --label kind --p 0.5,1,2,4 --distance cosine --k 1,3,5,11 --scaling none,minmax")
		for _, record := range records {
			lines = append(lines, strings.Join(record[1:slices.Index(records[0], "ci_low")], ","))
		}
		return slices.Sorted(slices.Values(lines))
	}
	forward := scores()
	for _, row := range rows {
		slices.Reverse(row[:8])
	}
	if reversed := scores(); len(forward) != 41 || !slices.Equal(forward, reversed) {
		t.Errorf("the scores are\n%s\nand with the columns reversed\n%s", strings.Join(forward, "\n"), strings.Join(reversed, "\n"))
	}
}

func TestSelectionFindsTwoCloseTimes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, seconds := range []float64{60, 0.1} {
		rows := rowsOf(200, func(int) []float64 {
			start, length := 1.7e9+3e7*r.Float64(), r.Float64()
			return []float64{r.NormFloat64(), start, r.NormFloat64(), start + seconds*length, length + 0.05*r.NormFloat64()}
		})
		for method, want := range map[string]int{"exhaustive --dims 2": 2, "backward --dims 2": 2, "forward --dims 4": 4} {
			records, _ := runOnNumbers(t, "a,start,b,end,cost", rows, "reduce --target cost --method "+method)
			if kept := records[0]; len(kept) != want+1 || !slices.Contains(kept, "start") || !slices.Contains(kept, "end") {
				t.Errorf("%s, with times up to %v s apart, keeps %v", method, seconds, kept)
			}
		}
	}
}

func TestComponentsBesideAUnixTimeAreAccurate(t *testing.T) {
	// Sines of whole periods are uncorrelated, so these are the components of any rotation of them.
	const n = 64
	wave := func(i, periods int) float64 { return math.Sin(2 * math.Pi * float64(i*periods) / n) }
	for _, perSecond := range []float64{1, 1e3, 1e9} {
		want := rowsOf(n, func(i int) []float64 { return []float64{1e7 * perSecond * wave(i, 1), 3 * wave(i, 2), wave(i, 3)} })
		rows := rowsOf(n, func(i int) []float64 {
			c, slope := want[i], 1e-7/perSecond // The small columns drift with time, by too little to tilt its axis.
			return []float64{0.6*c[1] + 0.8*c[2] + slope*c[0], 1.7e9*perSecond + c[0], 0.8*c[1] - 0.6*c[2]}
		})
		records, _ := runOnNumbers(t, "a,b,c", rows, "reduce --scaling none --dims 3 --keep b")
		if len(records[0]) != 3 {
			t.Fatalf("at %v ticks a second, the components are %v", perSecond, records[0])
		}
		for k := range 3 {
			var got, exact []float64
			for i, record := range records[1:] {
				got, exact = append(got, math.Abs(mustParseFloat(t, record[k]))), append(exact, math.Abs(want[i][k]))
			}
			if off := floats.Distance(got, exact, math.Inf(1)) / stat.Mean(exact, nil); off > 1e-11 {
				t.Errorf("at %v ticks a second, component %d is off by %.1g", perSecond, k+1, off)
			}
		}
	}
}
