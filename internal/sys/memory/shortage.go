package memory

import (
	"fmt"
	"runtime"
	"runtime/metrics"

	"github.com/dustin/go-humanize"
)

// Check refuses work that needs more bytes than the process may have. The caller's
// message puts the work before the error, and a way out after it.
func Check(need int64) error {
	const small = 32 << 20 // Less is not worth looking up the limits for.
	if need < small {
		return nil
	}
	if available, source := Available(); need > available {
		return fmt.Errorf("needs about %s of memory, but %s allows %s", humanize.IBytes(uint64(need)), source, humanize.IBytes(uint64(available)))
	}
	return nil
}

// MakeRoom is Check for the heap with more bytes in it. It collects garbage if that is
// in their way, which Go does not do before it fails.
func MakeRoom(bytes int64) error {
	withHeap := func() int64 {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(heap)
		return (int64(heap[0].Value.Uint64()) + bytes) / 8 * 9 // Spans have gaps, and small objects need room too.
	}
	if Check(withHeap()) == nil {
		return nil
	}
	runtime.GC()
	return Check(withHeap())
}
