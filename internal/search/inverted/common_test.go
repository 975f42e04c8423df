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
	draw := func(n int) (values []float32) {
		for range n {
			values = append(values, float32(r.NormFloat64()))
		}
		return values
	}
	for _, path := range cpu.Available() {
		for p, kernel := range commonKernels[path] {
			c := common{kernel: kernel, columns: make([]int32, columns), cells: make([]float32, rows*columns), starts: make([]float64, rows)}
			query, want, got := draw(columns), make([]float64, rows), new(panel)
			for row := range rows {
				cells := draw(columns)
				want[row] = float64(row)
				c.place(row, cells, -want[row])
				for j, cell := range cells {
					want[row] += math.Pow(math.Abs(float64(query[j])-float64(cell)), p)
				}
			}
			c.sum(got, 0, query)
			for row := range rows {
				if math.Abs(got[row]-want[row]) > (columns+3)*0x1p-24*(want[row]-float64(row)) {
					t.Fatalf("p = %v on %v: row %d has %v, not %v", p, path, row, got[row], want[row])
				}
			}
		}
	}
}
