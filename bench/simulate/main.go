// Simulate measures the verdict's error rates and the intervals' coverage on
// seeded tables, and prints them as CSV. docs/methods/knn.md gives the figures.
//
//	go run ./bench/simulate [-tables N] [-seed N] [-only NAME]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"
)

func main() {
	tables := flag.Int("tables", 1000, "tables for each scenario")
	seed := flag.Uint64("seed", 1, "the random seed")
	only := flag.String("only", "", "run the scenarios whose name holds this text")
	flag.Parse()
	if *tables < 1 {
		log.Fatal("-tables must be at least 1")
	}
	fmt.Println("scenario,rows,columns,score,true_gain,wins,signals,overstated,coverage,least_coverage,raw_bias,corrected_bias")
	for _, s := range scenarios() {
		if !strings.Contains(s.name, *only) {
			continue
		}
		r, err := s.simulate(context.Background(), *seed, *tables)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%q,%d,%d,%s,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f,%.3f\n", s.name, s.rows, s.cols, s.measure,
			r.trueGain, r.wins, r.signals, r.overstated, r.coverage, r.leastCoverage, r.rawBias, r.correctedBias)
	}
}
