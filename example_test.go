package whichnorm_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"whichnorm"
)

func ExampleIndex_Search() {
	points := whichnorm.NewMatrix(4, 2, []float64{0, 0, 1, 0, 1, 2, 4, 4})
	index, err := whichnorm.NewIndex(points, whichnorm.Manhattan)
	if err != nil {
		log.Fatal(err)
	}
	ctx := whichnorm.WithThreads(context.Background(), 2)
	found, err := index.Search(ctx, whichnorm.NewMatrix(1, 2, []float32{3, 3}), 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Of(0))
	// Output: [3 2] [2 3]
}

func ExampleIndex_SearchSelf() {
	index, err := whichnorm.NewIndex(whichnorm.NewMatrix(3, 1, []float64{0, 1, 5}), whichnorm.Lp(0.5))
	if err != nil {
		log.Fatal(err)
	}
	found, err := index.SearchSelf(context.Background(), 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Indices, found.Distances)
	// Output: [1 0 1] [1 1 4]
}

func ExampleCompare() {
	// One cell in ten is wild, which sways a small p less.
	const rows, cols = 300, 20
	r, cells, classes := rand.New(rand.NewPCG(1, 1)), make([]float64, rows*cols), make([]int, rows)
	for i := range cells {
		classes[i/cols] = i / cols % 2
		if cells[i] = r.NormFloat64() + float64(classes[i/cols]); r.IntN(10) == 0 {
			cells[i] += 8 * r.NormFloat64()
		}
	}
	options := whichnorm.CompareOptions{Metrics: []whichnorm.Metric{whichnorm.Lp(0.5), whichnorm.Euclidean}}
	result, err := whichnorm.Compare(context.Background(), whichnorm.NewMatrix(rows, cols, cells), classes, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Settings[0].Metric, result.Significant)
	// Output: l0.5 true
}

func ExampleDimension() {
	// A plane in three columns.
	r := rand.New(rand.NewPCG(1, 1))
	var cells []float64
	for range 1000 {
		a, b := r.Float64(), r.Float64()
		cells = append(cells, a, b, a+b)
	}
	estimates, err := whichnorm.Dimension(context.Background(), whichnorm.NewMatrix(1000, 3, cells))
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range estimates {
		if e.Estimator == "attributes" || e.Estimator == "mle" {
			fmt.Printf("%s %.0f\n", e.Estimator, e.Value)
		}
	}
	// Output:
	// attributes 3
	// mle 2
}
