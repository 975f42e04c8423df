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
	if err := export(flag.Arg(0), *mirror); err != nil {
		log.Fatal(err)
	}
}

func export(name, mirror string) error {
	entry, err := catalog.Find(name)
	if err != nil {
		return err
	}
	set, err := fetch.Client{Mirror: mirror}.Get(context.Background(), entry)
	if err != nil {
		return err
	}
	features := scale.Fit(context.Background(), scale.ZScore, set.Features).Apply(context.Background(), set.Features)
	cells := []float64{float64(features.Rows)}
	for i, class := range set.Labels[0].ClassOf {
		cells = append(append(cells, features.Row(i)...), float64(class))
	}
	_, err = os.Stdout.Write(packed.Bytes(cells))
	return err
}
