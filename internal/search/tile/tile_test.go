package tile

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"whichnorm/internal/sys/cpu"
)

// testBlock is a block with the float64 rows that its cells were rounded from.
type testBlock struct {
	rows    [Side][]float64
	cells   []float32
	lengths [Side]float32
}

func newTestBlock(r *rand.Rand, columns int, cell func(*rand.Rand) float64) testBlock {
	b := testBlock{cells: make([]float32, Side*columns)}
	for i := range b.rows {
		for j := range columns {
			b.rows[i] = append(b.rows[i], cell(r))
			b.cells[Side*j+i] = float32(b.rows[i][j])
		}
		b.lengths[i] = float32(length(b.rows[i]))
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

// leastTangents allows for the rounding of usual cells, and for 0.09 of an octave in each logarithm.
func leastTangents(p float64, a, b []float64) (sum float64) {
	for j := range a {
		sum += max(0, 1+p*(math.Log(max(0, math.Abs(a[j]-b[j])-1e-4))-0.09*math.Ln2))
	}
	return sum
}

func length(row []float64) float64 { return math.Sqrt(exactSum(2, row, make([]float64, len(row)))) }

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
		for _, p := range []float64{0.01, 0.01 + r.Float64()/4}[r.IntN(3):] {
			filters = append(filters, NewFilter(p, columns).Tangent())
		}
		for _, indices := range Fuse(filters) {
			var set []*Filter
			for _, i := range indices {
				set = append(set, filters[i])
			}
			for _, path := range cpu.Available() {
				values := make([]Values, len(set))
				NewKernel(path, set...).Sum(values, lanes.cells, rows.cells, func() bool { return true })
				for m, f := range set {
					for i := r.IntN(5); i < len(values[m]); i += 5 {
						v, sum := values[m][i], exactSum(f.P, lanes.rows[i%Side], rows.rows[i/Side])
						if v < 0 || v > f.MaxEstimate(sum, length(lanes.rows[i%Side])) || v > f.MaxEstimate(sum, length(rows.rows[i/Side])) {
							t.Fatalf("%v, p = %v: the estimate %v is beyond the reach of %v", path, f.P, v.Float(), sum)
						}
						if f.term == tangent {
							if least := leastTangents(f.P, lanes.rows[i%Side], rows.rows[i/Side]); kind == 0 && float64(v.Float()) < least {
								t.Fatalf("%v, p = %v: the tangents add up to %v, below %v", path, f.P, v.Float(), least)
							}
						} else if kind == 0 && columns > 4 && !math.IsInf(f.P, 1) && float64(v.Float()) < sum*math.Pow(0.995, f.P) {
							t.Fatalf("%v, p = %v: the estimate %v is far below %v", path, f.P, v.Float(), sum)
						}
					}
				}
			}
		}
	})
}

func TestBoxesAndStripsAgreeWithTiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		columns, lane := 1+r.IntN(100), r.IntN(Side)
		f := NewFilter([]float64{0.01, 0.5, 1, 2, 3, 4, 7, 10, 11, 14, math.Inf(1)}[r.IntN(11)], columns)
		if f.P == 0.01 && r.IntN(2) == 0 {
			f = f.Tangent()
		}
		lanes, boxes, nearest := newTestBlock(r, columns, usualCell), make([]float32, 2*Side*columns), make([]float32, Side*columns)
		for i := range nearest {
			least := float32(usualCell(r))
			greatest := least + 20*r.Float32()
			boxes[i+i/Side*Side], boxes[i+i/Side*Side+Side] = least, greatest
			nearest[i] = min(max(lanes.cells[i/Side*Side+lane], least), greatest)
		}
		always := func() bool { return true }
		for _, path := range cpu.Available() {
			k, got, want := NewKernel(path, f), make([]Values, 1), make([]Values, 1)
			k.SumBoxes(got, lanes.cells, boxes, always)
			k.Sum(want, lanes.cells, nearest, always)
			strip := Strip{Mark: uint32(5*Side + lane)}
			limits := Limits(slices.Repeat([]Value{want[0][lane]}, Side))
			for row := range Side {
				if strip.Values[row] = want[0][Side*row+lane]; got[0][Side*row+lane] != strip.Values[row] {
					t.Fatalf("%v, p = %v: box %d is not as near as its nearest point", path, f.P, row)
				}
				if strip.Values[row] <= limits[lane] {
					strip.Within |= 1 << row
				}
			}
			if columns <= ChunkColumns {
				marks, blocks := Hits{1 << lane, 1 << (Side + lane)}, append(slices.Repeat([]float32{1e20}, 5*len(nearest)), nearest...)
				if got := k.SumStrips(new([Side * Side]Strip), &marks, lanes.cells, blocks, &limits); !slices.Equal(got, []Strip{strip}) {
					t.Fatalf("%v, p = %v: the strips are %v, want %v", path, f.P, got, strip)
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
		grid.Error = max(grid.Round(cpu.Best, a, lanes.cells, &lanes.lengths), grid.Round(cpu.Portable, b, rows.cells, &rows.lengths))
		var got, want Values
		Product(cpu.Portable, &want, a, b)
		for i, v := range want {
			if sum := exactSum(2, lanes.rows[i%Side], rows.rows[i/Side]); v < 0 || v > grid.MaxEstimate(sum, length(lanes.rows[i%Side])) {
				t.Fatalf("the product %v is beyond the reach of %v", v.Float(), sum)
			}
		}
		for _, path := range cpu.Available() {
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
		want.Insert(cpu.Portable, offers)
		for _, path := range cpu.Available() {
			for _, find := range []func(cpu.Path, *Values, *Limits, *Hits) bool{LaneHits, RowHits} {
				var hits, wantHits Hits
				found := find(cpu.Portable, &values, &limits, &wantHits)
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
