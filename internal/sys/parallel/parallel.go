// Package parallel spreads loops over the processor's cores. The number of
// threads is GOMAXPROCS, which --jobs sets, so nested loops share them.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work(i) for every i in [0, n), starting them in rising order.
func For(n int, work func(i int)) {
	Workers(n, func() func(int) { return work })
}

// Workers is For with private state: each thread calls start once, and passes
// the indices that it takes to the function that start returned.
func Workers(n int, start func() func(i int)) {
	var next atomic.Int64
	run := func() {
		work := start()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(run)
	}
	if n > 0 {
		run()
	}
	others.Wait()
}

// Ranges cuts [0, n) into ranges of the given size and calls work on each. The
// cuts do not depend on the number of threads, so neither do sums over them.
func Ranges(n, size int, work func(from, to int)) {
	For((n+size-1)/size, func(i int) { work(i*size, min(n, (i+1)*size)) })
}
