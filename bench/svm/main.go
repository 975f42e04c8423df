// Command svm fits a support vector classifier and predicts, for bench/svm.py. It
// prints the seconds of each, and then one class to a line.
//
//	svm [-gamma G] [-repeats N] TRAIN.npy CLASSES.npy TEST.npy
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"whichnorm/internal/analysis/classify/svm"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func read(path string) *matrix.Dense {
	return must(table.Read(must(os.ReadFile(path)), table.Options{})).Numbers
}

func main() {
	options := svm.Options{Cost: 1}
	flag.Float64Var(&options.Gamma, "gamma", 0, "the RBF kernel's gamma; 0 is the linear kernel")
	repeats := flag.Int("repeats", 1, "report the quickest of this many runs")
	if flag.Parse(); flag.NArg() != 3 || *repeats < 1 {
		log.Fatal("usage: svm [-gamma G] [-repeats N] TRAIN.npy CLASSES.npy TEST.npy")
	}
	train, test := read(flag.Arg(0)), read(flag.Arg(2))
	var classOf, predicted []int32
	for _, class := range read(flag.Arg(1)).Data {
		classOf = append(classOf, int32(class))
	}
	var fitting, predicting time.Duration
	for i := range *repeats {
		start := time.Now()
		model := must(svm.Fit(context.Background(), train, classOf, options))
		fitted := time.Since(start)
		predicted = must(model.Predict(context.Background(), test))
		if total := time.Since(start); i == 0 || total < fitting+predicting {
			fitting, predicting = fitted, total-fitted
		}
	}
	fmt.Println(fitting.Seconds(), predicting.Seconds())
	for _, class := range predicted {
		fmt.Println(class)
	}
}
