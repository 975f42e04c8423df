package tile

import (
	"cmp"
	"slices"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./tile -out ../internal/search/tile/generated_amd64.s -stubs ../internal/search/tile/generated_amd64.go -pkg tile
//go:generate go run -C ../../../tools ./tile -arch arm64 -out ../internal/search/tile/generated_arm64.s -stubs ../internal/search/tile/generated_arm64.go -pkg tile

// fusions lists the sets of terms that have one kernel, the best first.
var fusions = [...][]term.Kind{
	{term.One, term.Two, term.Four, term.Ten, term.Max},
	{term.One, term.Four, term.Ten, term.Max},
	{term.Root, term.Power, tangent},
	{term.Power, term.Power},
	{term.Root, tangent, tangent},
	{tangent, tangent},
	{term.Root, tangent},
}

type (
	sumKernel    func(values, earlier *int32, lanes, rows *float32, columns int, constants *float32)
	sparseKernel func(strips *int32, marks *uint64, lanes, blocks *float32, columns int, limits *int32, constants *float32) int
	hitKernel    func(values, limits *int32, hits *uint64) bool
)

// assembly holds one path's kernels. Where one is nil, its Go twin runs.
type assembly struct {
	single            [tangent + 1]sumKernel
	fused             [len(fusions)]sumKernel
	box               [tangent + 1]sumKernel
	sparse            [tangent + 1]sparseKernel
	round             func(rounded *int32, block *float32, cells int, factors *float32, squares *int32, moved *float32)
	product           func(values, lanes, rows *int32, cells int)
	shares            func(shares, values *int32, laneSums, rowSums *float32)
	laneHits, rowHits hitKernel
	prefetch          func(table *byte, rowBytes int, rows *int32)
	insert            func(offers *uint64, count int, lists *uint64, width int, limits *int32, rank int, slack float32)
}

var assemblies [cpu.AVX512 + 1]assembly

// Fuse divides filters into sets that share one pass over the columns, and
// returns each set as indices in the order that NewKernel needs.
func Fuse(filters []*Filter) (sets [][]int) {
	left := make([]int, len(filters))
	for i := range left {
		left[i] = i
	}
	slices.SortStableFunc(left, func(i, j int) int { return cmp.Compare(filters[i].term, filters[j].term) })
	for _, terms := range fusions {
		for {
			var set, rest []int
			for _, i := range left {
				if len(set) < len(terms) && filters[i].term == terms[len(set)] && filters[i].weights == nil {
					set = append(set, i)
				} else {
					rest = append(rest, i)
				}
			}
			if len(set) < len(terms) {
				break
			}
			sets, left = append(sets, set), rest
		}
	}
	for _, i := range left {
		sets = append(sets, []int{i})
	}
	return sets
}

// A Kernel computes the tiles of one filter, or of a set from Fuse.
type Kernel struct {
	filters  []*Filter
	sum, box sumKernel
	sparse   sparseKernel
	chunks   []chunk
}

// NewKernel returns the kernel of some filters on a path.
func NewKernel(path cpu.Path, filters ...*Filter) *Kernel {
	k, asm := &Kernel{filters: filters}, &assemblies[path]
	if len(filters) == 1 {
		t := filters[0].term
		k.sum, k.box, k.sparse = asm.single[t], asm.box[t], asm.sparse[t]
	} else {
		k.sum = asm.fused[slices.IndexFunc(fusions[:], func(terms []term.Kind) bool {
			return slices.EqualFunc(terms, filters, func(t term.Kind, f *Filter) bool { return t == f.term })
		})]
	}
	type shape struct {
		weight  float64
		columns int
	}
	first, byShape := filters[0], make(map[shape]*tables)
	for from := 0; from < first.columns; from = k.chunks[len(k.chunks)-1].to {
		to, weight := from+1, first.weight(from)
		for to < min(from+ChunkColumns, first.columns) && first.weight(to) == weight {
			to++
		}
		own := shape{weight, to - from}
		if byShape[own] == nil {
			byShape[own] = k.newTables(path, weight, to-from)
		}
		k.chunks = append(k.chunks, chunk{from, to, byShape[own]})
	}
	return k
}

// A chunk is some columns of one weight, which are summed in one call.
type chunk struct {
	from, to int
	*tables
}

type tables struct {
	constants *constants
	lookups   []*powerLookup // For the twins.
}

func (k *Kernel) newTables(path cpu.Path, weight float64, columns int) *tables {
	t := &tables{newConstants(path, k.filters, weight, columns), make([]*powerLookup, len(k.filters))}
	for i, f := range k.filters {
		if k.sum == nil && f.hasAllowance() {
			t.lookups[i] = newPowerLookup(f, weight)
		}
	}
	return t
}

var noValues [5]Values

// Sum fills one Values for each filter. Sums only grow, so after each chunk of
// columns it asks wanted whether the values so far could still matter. It
// returns the number of columns that it summed.
func (k *Kernel) Sum(values []Values, lanes, rows []float32, wanted func() bool) int {
	return k.sumInChunks(k.sum, sumGo, values, lanes, rows, Side, wanted)
}

// SumBoxes is Sum to the nearest points of sixteen boxes, for a kernel of one
// filter. Each column has the boxes' least cells, then their greatest. Unlike the
// triangle inequality, this bound on the rows in a box holds for p < 1 too.
func (k *Kernel) SumBoxes(values []Values, lanes, boxes []float32, wanted func() bool) int {
	return k.sumInChunks(k.box, sumBoxesGo, values, lanes, boxes, 2*Side, wanted)
}

func (k *Kernel) sumInChunks(kernel sumKernel, twin sumTwin, values []Values, lanes, rows []float32, stride int, wanted func() bool) int {
	columns := k.filters[0].columns
	if len(values) != len(k.filters) || len(lanes) != Side*columns || len(rows) != stride*columns {
		panic("tile: the blocks and the kernel differ in size") // The assembly checks no bounds.
	}
	earlier := noValues[:]
	for _, c := range k.chunks {
		from, to := c.from, c.to
		if kernel != nil {
			kernel((*int32)(&values[0][0]), (*int32)(&earlier[0][0]), &lanes[Side*from], &rows[stride*from], to-from, &c.constants.abs[0])
		} else {
			for i, f := range k.filters {
				twin(f.term, c.lookups[i], &values[i], &earlier[i], lanes[Side*from:Side*to], rows[stride*from:stride*to])
			}
		}
		if to < columns && !wanted() {
			return to
		}
		earlier = values
	}
	return columns
}

// A Strip holds the values between one lane and the rows of one block.
type Strip struct {
	Values [Side]Value
	Mark   uint32 // Side*block + lane.
	Within uint32 // Has a bit for each value within the lane's limit.
}

// SumsStrips reports whether SumStrips may be called.
func (k *Kernel) SumsStrips() bool { return len(k.filters) == 1 && len(k.chunks) == 1 }

// SumStrips is for blocks that few lanes need. It takes each marked pair of a
// lane and one of up to sixteen blocks, and returns the strips with any value
// within the limit.
func (k *Kernel) SumStrips(room *[Side * Side]Strip, marks *Hits, lanes, blocks []float32, limits *Limits) []Strip {
	f := k.filters[0]
	if count := len(blocks) / len(lanes); !k.SumsStrips() || len(lanes) != Side*f.columns || marks.Rows()>>count != 0 {
		panic("tile: the blocks and the kernel differ in size")
	}
	if k.sparse == nil {
		return sumStripsGo(f.term, k.chunks[0].lookups[0], room[:0], marks, lanes, blocks, limits)
	}
	return room[:k.sparse((*int32)(&room[0].Values[0]), &marks[0], &lanes[0], &blocks[0], f.columns, (*int32)(&limits[0]), &k.chunks[0].constants.abs[0])]
}
