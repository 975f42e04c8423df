// Command export writes a data set of the catalog for the benchmarks: its
// z-scored features and then its first label, as rows of float64 on standard
// output, after the number of rows.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/sys/packed"
)

func main() {
	mirror := flag.String("mirror", "", "read downloads from this folder or URL")
	flag.Parse()
	set := must(fetch.Client{Mirror: *mirror}.Get(context.Background(), must(catalog.Find(flag.Arg(0)))))
	features := scale.Fit(context.Background(), scale.ZScore, set.Features).Apply(context.Background(), set.Features)
	cells := []float64{float64(features.Rows)}
	for i, class := range set.Labels[0].ClassOf {
		cells = append(append(cells, features.Row(i)...), float64(class))
	}
	must(os.Stdout.Write(packed.Bytes(cells)))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
