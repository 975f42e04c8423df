package knn

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"whichnorm/internal/search/metric"
)

// BenchmarkSearch times the search alone, for profiles. make bench times whole
// commands beside their peers.
func BenchmarkSearch(b *testing.B) {
	for _, shape := range []struct {
		kind          string
		rows, columns int
	}{
		{"gaussian", 1000000, 2}, {"gaussian", 200000, 8}, {"gaussian", 20000, 50}, {"gaussian", 2600, 500}, {"clustered", 20000, 100},
		{"heavy", 20000, 30}, {"integers", 20000, 20}, {"binary", 20000, 50}, {"sparse", 4000, 5000},
	} {
		b.Run(fmt.Sprintf("%s-%dx%d", shape.kind, shape.rows, shape.columns), func(b *testing.B) {
			p := Problem{Rows: makeRows(rand.New(rand.NewPCG(1, 2)), shape.kind, shape.rows, shape.columns, 1, 0)}
			run := func(name string, distances ...metric.Distance) {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						if _, err := Search(b.Context(), p, distances, 11, Options{}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			for _, d := range append(metric.PaperNorms()[1:], metric.Cosine) {
				run(d.String(), d)
			}
			if shape.rows <= 20000 {
				run("eight", metric.PaperNorms()...)
			}
		})
	}
}
