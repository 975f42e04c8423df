package tile

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/cpupath"
)

// testBlock is a block with the float64 rows that its cells were rounded from.
type testBlock struct {
	rows    [Side][]float64
	cells   []float32
	lengths []float32
}

func newTestBlock(r *rand.Rand, columns int, cell func(*rand.Rand) float64) testBlock {
	b := testBlock{cells: make([]float32, Side*columns), lengths: make([]float32, Side)}
	for i := range b.rows {
		length := 0.0
		for j := range columns {
			b.rows[i] = append(b.rows[i], cell(r))
			b.cells[Side*j+i] = float32(b.rows[i][j])
			length = math.Hypot(length, b.rows[i][j])
		}
		b.lengths[i] = float32(length)
	}
	return b
}

func exactSum(p float64, a, b []float64) (sum float64) {
	for j := range a {
		if gap := math.Abs(a[j] - b[j]); math.IsInf(p, 1) {
			sum = max(sum, gap)
		} else {
			sum += math.Pow(gap, p)
		}
	}
	return sum
}

func size(row []float64) float64 { return exactSum(1, row, make([]float64, len(row))) }

func usualCell(r *rand.Rand) float64 { return 20 * r.NormFloat64() }

var hardCells = []func(*rand.Rand) float64{
	usualCell,
	func(r *rand.Rand) float64 { return math.Ldexp(r.NormFloat64(), r.IntN(240)-150) },
	func(r *rand.Rand) float64 { return 1 + 0x1p-24 + r.NormFloat64()*0x1p-50 },
	func(r *rand.Rand) float64 { return 1e4 + r.NormFloat64()*1e-3 },
	func(r *rand.Rand) float64 { return float64(r.IntN(2)) },
}

func TestEstimatesStayWithinReachAndNearTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, kind := 1+r.IntN([]int{4, 140}[r.IntN(2)]), r.IntN(len(hardCells))
		lanes, rows := newTestBlock(r, columns, hardCells[kind]), newTestBlock(r, columns, hardCells[kind])
		var filters []*Filter
		for _, p := range []float64{0.01, 0.5, 1, 2, 4, 10, math.Inf(1), 0.01 + r.Float64(), 1 + 15*r.Float64()} {
			if r.IntN(6) > 0 {
				filters = append(filters, NewFilter(p, columns))
			}
		}
		for _, indices := range Fuse(filters) {
			var set []*Filter
			for _, i := range indices {
				set = append(set, filters[i])
			}
			for _, path := range cpupath.Available() {
				values := make([]Values, len(set))
				NewKernel(path, set...).Sum(values, lanes.cells, rows.cells, func() bool { return true })
				for m, f := range set {
					for i := r.IntN(5); i < len(values[m]); i += 5 {
						v, sum := values[m][i], exactSum(f.P, lanes.rows[i%Side], rows.rows[i/Side])
						if v < 0 || v > f.Reach(sum, size(lanes.rows[i%Side])) || v > f.Reach(sum, size(rows.rows[i/Side])) {
							t.Fatalf("%v, p = %v: the estimate %v is beyond the reach of %v", path, f.P, v.Float(), sum)
						}
						if kind == 0 && columns > 4 && !math.IsInf(f.P, 1) && float64(v.Float()) < sum*math.Pow(0.995, f.P) {
							t.Fatalf("%v, p = %v: the estimate %v is far below %v", path, f.P, v.Float(), sum)
						}
					}
				}
			}
		}
	})
}

func TestBoxesAreTouchedByTheirRowsOnly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, lane := 5+r.IntN(100), r.IntN(Side)
		f := NewFilter([]float64{0.01, 0.5, 1, 2, 3, 4, 7, 10, 11, 14, math.Inf(1)}[r.IntN(11)], columns)
		lanes, box, nearest := newTestBlock(r, columns, usualCell), make([]float32, 2*columns), make([]float64, columns)
		for j := range columns {
			box[2*j] = float32(usualCell(r))
			box[2*j+1] = box[2*j] + r.Float32()
			nearest[j] = min(max(lanes.rows[lane][j], float64(box[2*j])), float64(box[2*j+1]))
		}
		sum := exactSum(f.P, lanes.rows[lane], nearest)
		for _, path := range cpupath.Available() {
			for share, want := range map[float64]bool{1: true, 0.9: false} {
				limits := Limits(slices.Repeat([]Value{Closed}, Side))
				limits[lane] = f.Reach(share*sum, size(lanes.rows[lane]))
				if got := NewKernel(path, f).Touches(lanes.cells, box, &limits); got != want {
					t.Fatalf("%v, p = %v: a box touches %v of its distance: %v", path, f.P, share, got)
				}
			}
		}
	})
}

func TestProductsMatchTheTwinAndStayWithinReach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, cell := 1+r.IntN(70), hardCells[r.IntN(len(hardCells))]
		lanes, rows := newTestBlock(r, columns, cell), newTestBlock(r, columns, cell)
		grid := Grid{Radius: max(1, float64(lanes.lengths[0])), Columns: columns}
		a, b := make([]int32, grid.BlockSize()), make([]int32, grid.BlockSize())
		grid.Error = max(grid.Round(a, lanes.cells, lanes.lengths), grid.Round(b, rows.cells, rows.lengths))
		var got, want Values
		Product(cpupath.Portable, &want, a, b)
		for i, v := range want {
			if sum := exactSum(2, lanes.rows[i%Side], rows.rows[i/Side]); v < 0 || v > grid.Reach(sum, size(lanes.rows[i%Side])) {
				t.Fatalf("the product %v is beyond the reach of %v", v.Float(), sum)
			}
		}
		for _, path := range cpupath.Available() {
			if Product(path, &got, a, b); got != want {
				t.Fatalf("%v differs from its twin", path)
			}
		}
	})
}

func TestHitsAndShortlistsMatchTheirTwins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var values Values
		var limits Limits
		offers, top := make([]Offer, len(values)), 1+r.IntN(30)
		for i := range values {
			values[i], limits[i%Side] = valueOf(float32(r.IntN(2000))), valueOf(float32(r.IntN(top)))-Value(r.IntN(2))
			offers[i] = Offer{NewEntry(values[i], int32(i)), r.IntN(3)}
		}
		shape := Shape{Width: WidthStep * (1 + r.IntN(14)), Rank: 1 + r.IntN(WidthStep), Slack: 1 + 9*r.Float32()}
		var want Shortlists
		want.Reset(shape, 3)
		want.Insert(cpupath.Portable, offers)
		for _, path := range cpupath.Available() {
			for _, find := range []func(cpupath.Path, *Values, *Limits, *Hits) bool{LaneHits, RowHits} {
				var hits, wantHits Hits
				found := find(cpupath.Portable, &values, &limits, &wantHits)
				if find(path, &values, &limits, &hits) != found || find(path, &values, &limits, nil) != found || hits != wantHits {
					t.Fatalf("%v marks %x, its twin %x", path, hits, wantHits)
				}
			}
			var got Shortlists
			got.Reset(shape, 3)
			if got.Insert(path, offers); !slices.Equal(got.Entries, want.Entries) || !slices.Equal(got.Limits, want.Limits) {
				t.Fatalf("%v keeps %v, its twin %v", path, got, want)
			}
		}
	})
}
