// Command reduce times one reduction of a table in memory, for bench/reduce.py:
//
//	reduce FILE pca|mds DIMS STEPS REPEATS
//
// It prints the least seconds, and a figure that the peer must agree with: the
// last component's variance, or the map's mean square error.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

func main() {
	var method string
	var dims, steps, repeats int
	_, err := fmt.Sscan(strings.Join(os.Args[min(2, len(os.Args)):], " "), &method, &dims, &steps, &repeats)
	if err != nil || method != "pca" && method != "mds" {
		log.Fatal("usage: reduce FILE pca|mds DIMS STEPS REPEATS")
	}
	x := must(table.Read(must(os.ReadFile(os.Args[1])), table.Options{})).Numbers
	least, figure := math.Inf(1), 0.0
	for range repeats {
		runtime.GC() // As in Python, a run may reuse the memory of the last.
		start := time.Now()
		figure = run(context.Background(), x, method, dims, steps)
		least = min(least, time.Since(start).Seconds())
	}
	fmt.Println(least, figure)
}

func run(ctx context.Context, x *matrix.Dense, method string, dims, steps int) float64 {
	if method == "mds" {
		return must(mds.OfRows(ctx, x, metric.Norm(2), mds.Options{Kind: mds.Metric, Dims: dims, Steps: steps})).Fit.MeanSquare
	}
	model := must(pca.Fit(ctx, x, dims))
	scores := must(model.Apply(ctx, x))
	return model.Variances[scores.Cols-1]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
