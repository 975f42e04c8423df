package tile

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"whichnorm/internal/sys/cpu"
)

// BenchmarkKernels gives each kernel's pairs of cells per second, on one core. A negative
// exponent stands for its tangent.
func BenchmarkKernels(b *testing.B) {
	const columns = 256
	r := rand.New(rand.NewPCG(1, 2))
	lanes, rows := newTestBlock(r, columns, usualCell), newTestBlock(r, columns, usualCell)
	run := func(name string, tile func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tile()
			}
			b.ReportMetric(float64(b.N)*Side*Side*columns/b.Elapsed().Seconds()/1e9, "Gterms/s")
		})
	}
	inf := math.Inf(1)
	for _, path := range cpu.Available() {
		for _, set := range [][]float64{{-0.1}, {-0.01, -0.1}, {0.5, -0.01, -0.1}, {0.1}, {0.5}, {1}, {2}, {4}, {7}, {10}, {inf}, {0.01, 0.1}, {0.5, 0.1, -0.01}, {1, 2, 4, 10, inf}} {
			var filters []*Filter
			for _, p := range set {
				f := NewFilter(math.Abs(p), columns)
				if p < 0 {
					f = f.Tangent()
				}
				filters = append(filters, f)
			}
			kernel, values := NewKernel(path, filters...), make([]Values, len(set))
			run(fmt.Sprintf("%v/%v", path, set), func() { kernel.Sum(values, lanes.cells, rows.cells, func() bool { return true }) })
		}
		cells, values := make([]int32, (&Grid{Columns: columns}).BlockSize()), new(Values)
		run(path.String()+"/product", func() { Product(path, values, cells, cells) })
	}
}
