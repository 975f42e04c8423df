// Libwhichnorm is the shared library under the Python package. Build it with
// -buildmode=c-shared. Its C interface is private to that package, and
// python/whichnorm/_library.py declares the other side.
//
// Work runs in the background while the caller polls, since Python handles Ctrl-C
// only between its calls into C. The caller keeps every array that it lends alive
// until the work has ended, and an index's rows until the index is freed.
package main

// #include <stdint.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime/cgo"
	"runtime/debug"
	"runtime/metrics"
	"time"
	"unsafe"

	"whichnorm"
	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

func main() {}

// A call is one piece of work, and then its outcome.
type call struct {
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{} // Nil until work starts.

	err   error
	reply []byte           // What the work found, or the error's text.
	index *whichnorm.Index // If the work built one.
	model *model           // Likewise.
	large bool             // Freeing the call may return its memory to the system at once.
}

// The states that whichnorm_wait reports.
const (
	succeeded = iota
	running
	refused
	outOfMemory
	broken
)

const largeBytes = 64 << 20

var errMemory = errors.New("the work")

// reserve refuses work that cannot fit, since Go ends the process when memory runs out.
func (c *call) reserve(bytes int64) error {
	c.large = bytes > largeBytes
	if err := memory.Check(bytes); err != nil {
		return fmt.Errorf("%w %w", errMemory, err)
	}
	return nil
}

func callOf(handle C.uintptr_t) *call { return cgo.Handle(handle).Value().(*call) }

// start runs work in the background. Its arguments from C must be copied before.
func start(handle C.uintptr_t, work func(*call) error) {
	c := callOf(handle)
	c.done = make(chan struct{})
	go func() {
		defer close(c.done)
		defer func() {
			if value := recover(); value != nil {
				c.err = parallel.Recovered(value)
			}
			if c.err != nil {
				c.reply = []byte(option.Spell(c.err.Error(), keyword))
			}
		}()
		c.err = work(c)
	}()
}

// whichnorm_new_call returns a handle for one piece of work. Threads below 1 mean all.
//
//export whichnorm_new_call
func whichnorm_new_call(threads C.int64_t) C.uintptr_t {
	ctx, cancel := context.WithCancel(whichnorm.WithThreads(context.Background(), int(threads)))
	return C.uintptr_t(cgo.NewHandle(&call{ctx: ctx, cancel: cancel}))
}

// whichnorm_wait returns the call's state once it ends, or after a twentieth of a second.
//
//export whichnorm_wait
func whichnorm_wait(handle C.uintptr_t) C.int64_t {
	c := callOf(handle)
	if c.done == nil {
		return succeeded
	}
	select {
	case <-c.done:
	case <-time.After(time.Second / 20):
		return running
	}
	switch _, panicked := errors.AsType[*parallel.Panic](c.err); {
	case c.err == nil:
		return succeeded
	case panicked:
		return broken
	case errors.Is(c.err, errMemory):
		return outOfMemory
	}
	return refused
}

// whichnorm_reply copies as much of an ended call's reply as fits, and returns its whole size.
//
//export whichnorm_reply
func whichnorm_reply(handle C.uintptr_t, to unsafe.Pointer, room C.int64_t) C.int64_t {
	reply := callOf(handle).reply
	copy(unsafe.Slice((*byte)(to), room), reply)
	return C.int64_t(len(reply))
}

//export whichnorm_cancel
func whichnorm_cancel(handle C.uintptr_t) { callOf(handle).cancel() }

// whichnorm_free drops an ended call, with what it built.
//
//export whichnorm_free
func whichnorm_free(handle C.uintptr_t) {
	large := callOf(handle).large
	cgo.Handle(handle).Delete()
	if !large {
		return
	}
	// Giving memory back takes a collection, and slows the next call, so a little stays.
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64()+heap[1].Value.Uint64() > largeBytes {
		debug.FreeOSMemory()
	}
}
