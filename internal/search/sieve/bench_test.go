package sieve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
)

// BenchmarkSift gives the pairs of cells per second, on one core, where each row falls at the last chunk.
func BenchmarkSift(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, columns := range []int{16, 128, 784} {
		rows := matrix.New(100_000/columns, columns)
		for i := range rows.Data {
			rows.Data[i] = r.NormFloat64()
		}
		for p, typical := range []float64{1: 1.13 * float64(columns), 2: 1.41 * math.Sqrt(float64(columns))} {
			if p == 0 {
				continue
			}
			s := NewGrid(cpu.Best, rows, p == 2).NewSifter(rows.Rows)
			var panel Panel
			s.Round(&panel, rows, 0, rows.Rows)
			block := s.NewBlock(rows, indices.Below[int32](Lanes))
			gauge := s.Gauge(float64(p), p == 2)
			limits := Sums(slices.Repeat([]int32{gauge.Limit(typical * (1 - 2.7/math.Sqrt(float64(columns))))}, Lanes))
			b.Run(fmt.Sprintf("l%d/%d", p, columns), func(b *testing.B) {
				for b.Loop() {
					s.Sift(&panel, Lanes, rows.Rows, block, &limits)
				}
				b.ReportMetric(float64(b.N*Lanes*(rows.Rows-Lanes)*columns)/b.Elapsed().Seconds()/1e9, "Gterms/s")
			})
		}
	}
}
