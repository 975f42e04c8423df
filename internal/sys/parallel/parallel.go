// Package parallel spreads loops over the processor's cores. A loop runs on
// GOMAXPROCS threads, unless its context carries a limit.
// A panic in any thread rises in the goroutine that called the loop.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A limit holds one token for each thread at work beside the first.
type limit chan struct{}

type limitKey struct{}

// WithThreads returns a context under which a goroutine's loops, and those
// nested in them, together run on at most n threads. n must be positive.
func WithThreads(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, limitKey{}, make(limit, n-1))
}

// Threads returns the most threads that a loop runs on.
func Threads(ctx context.Context) int { return cap(limitOf(ctx)) + 1 }

func limitOf(ctx context.Context) limit {
	if shared, ok := ctx.Value(limitKey{}).(limit); ok {
		return shared
	}
	return make(limit, runtime.GOMAXPROCS(0)-1)
}

// For calls work(i) for every i in [0, n), starting them in rising order. It does
// so even if ctx is cancelled: work that is long checks ctx itself.
func For(ctx context.Context, n int, work func(i int)) {
	Workers(ctx, n, func() func(int) { return work })
}

// Workers is For with private state: each thread calls start once, and passes
// the indices that it takes to the function that start returned.
func Workers(ctx context.Context, n int, start func() func(i int)) {
	if n < 2 {
		for i := range n {
			start()(i)
		}
		return
	}
	l := &loop{n: int64(n), start: start, busy: limitOf(ctx)}
	l.run()
	l.others.Wait()
	if failure := l.failure.Load(); failure != nil {
		panic(failure)
	}
}

type loop struct {
	n       int64
	start   func() func(i int)
	busy    limit
	next    atomic.Int64
	others  sync.WaitGroup
	failure atomic.Pointer[Panic]
}

// run takes indices until none is left, and brings in another thread whenever one is free.
func (l *loop) run() {
	defer func() {
		if value := recover(); value != nil {
			l.failure.CompareAndSwap(nil, Recovered(value))
			l.next.Store(l.n)
		}
	}()
	var work func(int)
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		if i+1 < l.n {
			select {
			case l.busy <- struct{}{}:
				l.others.Go(func() { l.run(); <-l.busy })
			default:
			}
		}
		if work == nil {
			work = l.start()
		}
		work(int(i))
	}
}

// Ranges cuts [0, n) into ranges of the given size and calls work on each. The
// cuts do not depend on the number of threads, so neither do sums over them.
func Ranges(ctx context.Context, n, size int, work func(from, to int)) {
	if 0 < n && n <= size { // Small jobs come in great numbers, and this allocates nothing.
		work(0, n)
		return
	}
	For(ctx, (n+size-1)/size, func(i int) { work(i*size, min(n, (i+1)*size)) })
}

// Panic is a panic's value with the stack of the goroutine where it began.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("%v\n%s", p.Value, p.Stack) }

// Recovered describes what recover returned. Call it in the same deferred function.
func Recovered(value any) *Panic {
	if nested, ok := value.(*Panic); ok {
		return nested
	}
	return &Panic{value, debug.Stack()}
}
