// Importer prints the package's answers for a CSV table of numbers, with no header,
// whose last column is the class. tools/check-library.sh compares them with the command's.
package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"strconv"

	"whichnorm"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	var cells []float64
	var y []string
	for _, record := range must(csv.NewReader(os.Stdin).ReadAll()) {
		for _, cell := range record[:len(record)-1] {
			cells = append(cells, must(strconv.ParseFloat(cell, 64)))
		}
		y = append(y, record[len(record)-1])
	}
	ctx, x := whichnorm.WithThreads(context.Background(), 3), whichnorm.NewMatrix(len(y), len(cells)/len(y), cells)

	found := must(must(whichnorm.NewIndex(x, whichnorm.Lp(0.5))).SearchSelf(ctx, 3))
	for i, row := range found.Indices {
		fmt.Printf("%d,%d,%d,%v\n", i/found.K+1, i%found.K+1, row+1, found.Distances[i])
	}
	for _, e := range must(whichnorm.Dimension(ctx, x)) {
		fmt.Printf("%s,%v\n", e.Estimator, e.Value)
	}
	c := must(whichnorm.Compare(ctx, x, y, whichnorm.CompareOptions{}))
	for _, s := range c.Settings {
		fmt.Printf("%s,%s,%d,%v\n", s.Scaling, s.Metric, s.K, s.Score)
	}
	fmt.Printf("%v,%v,%v,%v,%v\n", c.Baseline.Score, c.Corrected, c.Gain, c.GainLow, c.P)
}
