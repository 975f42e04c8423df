package inverted

import (
	"math"
	"math/rand/v2"
	"testing"

	"whichnorm/internal/sys/cpu"
)

func TestKernelsMatchThePlainSum(t *testing.T) {
	const rows, columns = 3 * blockRows, 5
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) (values []float64) {
		for range n {
			values = append(values, r.NormFloat64())
		}
		return values
	}
	for _, path := range cpu.Available() {
		for p, kernel := range commonKernels[path] {
			c := common{kernel: kernel, cells: make([]float64, rows*columns), starts: make([]float64, rows)}
			query, want, got := draw(columns), draw(rows), make([]float64, rows)
			for row := range rows {
				cells := draw(columns)
				c.place(row, cells, -want[row])
				for j, cell := range cells {
					want[row] += math.Pow(math.Abs(query[j]-cell), p)
				}
			}
			c.sum(got, query)
			for row := range rows {
				if got[row] != want[row] {
					t.Fatalf("p = %v on %v: row %d has %v, not %v", p, path, row, got[row], want[row])
				}
			}
		}
	}
}
