package memory

import (
	"math"

	"golang.org/x/sys/unix"
)

// limit leaves swap out, since macOS has none until it needs some.
func limit() (int64, string) {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxInt64, ""
	}
	return int64(bytes), machine
}
