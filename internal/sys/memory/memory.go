// Package memory finds how much memory the process may use.
package memory

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

const machine = "this machine"

// Available returns the least of the system's limits on the process, and a name for that
// limit. Memory that other programs hold is not subtracted, since they may give it up.
//
// It also makes the collector keep within the limit, where it would otherwise let the
// heap grow to twice what is in use.
var Available = sync.OnceValues(func() (int64, string) {
	bytes, source := limit()
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), bytes/10*9))
	return bytes, source
})

// CheckFile refuses a file that cannot be held beside the table that it becomes.
func CheckFile(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return nil
	}
	if err := Check(2 * info.Size()); err != nil {
		return fmt.Errorf("%s: reading it %w; use a sample of its rows, or run where there is more", name, err)
	}
	return nil
}
