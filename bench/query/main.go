// Command query times the Go package on the rows of a float32 .npy file, for bench/queries.py.
// It prints the least seconds that building an index and searching it took.
package main

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"time"

	"codeberg.org/sbinet/npyio"

	"whichnorm"
	"whichnorm/internal/sys/packed"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// read puts the cells in huge pages, as NumPy does.
func read(path string) whichnorm.Matrix {
	file := must(os.Open(path))
	defer file.Close()
	shape := must(npyio.NewReader(file)).Header.Descr.Shape
	cells := packed.Make[float32](shape[0] * shape[1])
	must(file.ReadAt(packed.Bytes(cells), must(file.Stat()).Size()-int64(binary.Size(cells))))
	return whichnorm.NewMatrix(shape[0], shape[1], cells)
}

func main() {
	distance := flag.String("distance", "l2", "the metric")
	k := flag.Int("k", 11, "the number of neighbours")
	threads := flag.Int("threads", 2, "the number of threads")
	query := flag.String("query", "", "a file of new rows, in place of all rows")
	built := flag.Bool("built", false, "keep one index for all searches")
	flag.Parse()
	ctx, rows := whichnorm.WithThreads(context.Background(), *threads), read(flag.Arg(0))
	search := func(index *whichnorm.Index) { must(index.SearchSelf(ctx, *k)) }
	if *query != "" {
		queries := read(*query)
		search = func(index *whichnorm.Index) { must(index.Search(ctx, queries, *k)) }
	}
	var index *whichnorm.Index
	least := math.Inf(1)
	for runs, begun := 0, time.Now(); runs < 2 || *built && runs < 20 || time.Since(begun) < 300*time.Millisecond; runs++ {
		start := time.Now()
		if index == nil || !*built {
			index = must(whichnorm.NewIndexContext(ctx, rows, whichnorm.Metric(*distance)))
		}
		search(index)
		least = min(least, time.Since(start).Seconds())
	}
	fmt.Println(least)
}
