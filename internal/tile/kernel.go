package tile

import (
	"cmp"
	"slices"

	"whichnorm/internal/cpupath"
)

//go:generate go run -C ../../tools ./tile -out ../internal/tile/generated_amd64.s -stubs ../internal/tile/generated_amd64.go -pkg tile

// fusions lists the sets of terms that have one kernel, the best first.
var fusions = [...][]term{
	{one, two, four, ten, maximum},
	{one, four, ten, maximum},
	{root, power, power},
	{power, power},
}

type (
	sumKernel func(values, earlier *int32, lanes, rows *float32, columns int, constants *float32)
	boxKernel func(lanes, box *float32, columns int, limits *int32, constants *float32) uint32
	hitKernel func(values, limits *int32, hits *uint64) bool
)

// assembly holds one path's kernels. Where one is nil, its Go twin runs.
type assembly struct {
	single            [power12 + 1]sumKernel
	fused             [len(fusions)]sumKernel
	box               [power12 + 1]boxKernel
	product           func(values, lanes, rows *int32, cells int)
	laneHits, rowHits hitKernel
	insert            func(offers *uint64, count int, lists *uint64, width int, limits *int32, rank int, slack float32)
}

var assemblies [cpupath.AVX512 + 1]assembly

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
				if len(set) < len(terms) && filters[i].term == terms[len(set)] {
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
	filters   []*Filter
	sum       sumKernel
	box       boxKernel
	constants *constants
	lookups   []*powerLookup
}

// NewKernel returns the kernel of some filters on a path.
func NewKernel(path cpupath.Path, filters ...*Filter) *Kernel {
	k, asm := &Kernel{filters: filters, constants: newConstants(path, filters)}, &assemblies[path]
	if len(filters) == 1 {
		k.sum, k.box = asm.single[filters[0].term], asm.box[filters[0].term]
	} else {
		k.sum = asm.fused[slices.IndexFunc(fusions[:], func(terms []term) bool {
			return slices.EqualFunc(terms, filters, func(t term, f *Filter) bool { return t == f.term })
		})]
	}
	if k.sum == nil {
		k.lookups = make([]*powerLookup, len(filters))
		for i, f := range filters {
			if f.blurred() {
				k.lookups[i] = newPowerLookup(f.P)
			}
		}
	}
	return k
}

var noValues [5]Values

// Sum fills one Values for each filter. Sums only grow, so after each chunk of
// columns it asks wanted whether the values so far could still matter. It
// returns the number of columns that it summed.
func (k *Kernel) Sum(values []Values, lanes, rows []float32, wanted func() bool) int {
	columns := k.filters[0].columns
	if len(values) != len(k.filters) || len(lanes) != Side*columns || len(rows) != Side*columns {
		panic("tile: the arguments of Sum differ in size") // The assembly checks no bounds.
	}
	earlier := noValues[:]
	for from := 0; ; from += ChunkColumns {
		to := min(from+ChunkColumns, columns)
		if k.sum != nil {
			k.sum((*int32)(&values[0][0]), (*int32)(&earlier[0][0]), &lanes[Side*from], &rows[Side*from], to-from, &k.constants.abs[0])
		} else {
			for i, f := range k.filters {
				sumGo(f.term, k.lookups[i], &values[i], &earlier[i], lanes[Side*from:Side*to], rows[Side*from:Side*to])
			}
		}
		if to == columns || !wanted() {
			return to
		}
		earlier = values
	}
}

// Touches reports whether a box may hold a row within the limit of any lane. The
// box has each column's least and greatest cell. Unlike the triangle inequality,
// this bound holds for p < 1 too. The kernel must have one filter.
func (k *Kernel) Touches(lanes, box []float32, limits *Limits) bool {
	if len(lanes) != Side/2*len(box) {
		panic("tile: the block and the box differ in size")
	}
	if k.box == nil {
		return touchesGo(k.filters[0].term, k.lookups[0], lanes, box, limits, k.constants.shrink[0])
	}
	return k.box(&lanes[0], &box[0], len(box)/2, (*int32)(&limits[0]), &k.constants.abs[0]) != 0
}
