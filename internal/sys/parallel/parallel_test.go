package parallel

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestNestedLoopsShareTheLimitAndVisitEachIndexOnce(t *testing.T) {
	for _, threads := range []int32{1, 2, 5} {
		ctx := WithThreads(t.Context(), int(threads))
		var running atomic.Int32
		var visits [20 * 30]int
		For(ctx, 20, func(i int) {
			Ranges(ctx, 30, 7, func(from, to int) {
				if now := running.Add(1); now > threads {
					t.Errorf("%d threads ran under a limit of %d", now, threads)
				}
				for j := from; j < to; j++ {
					visits[i*30+j]++
					runtime.Gosched()
				}
				running.Add(-1)
			})
		})
		for i, n := range visits {
			if n != 1 {
				t.Fatalf("index %d had %d visits", i, n)
			}
		}
	}
}

func TestAPanicInAnotherThreadRisesInTheCallerWithItsStack(t *testing.T) {
	ctx := WithThreads(t.Context(), 3)
	defer func() {
		failure, _ := recover().(*Panic)
		if failure == nil || failure.Value != "broken" || !strings.Contains(string(failure.Stack), "parallel_test.go") || len(limitOf(ctx)) != 0 {
			t.Errorf("recovered %v, with %d threads still taken", failure, len(limitOf(ctx)))
		}
	}()
	var all sync.WaitGroup // Holds each index on a thread of its own.
	all.Add(3)
	For(ctx, 3, func(i int) {
		all.Done()
		all.Wait()
		For(ctx, 2, func(int) {
			if i == 2 {
				panic("broken")
			}
		})
	})
}
