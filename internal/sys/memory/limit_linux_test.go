package memory

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestTheLeastLimitCounts(t *testing.T) {
	root := make(fstest.MapFS)
	for _, tt := range []struct {
		file, text string
		want       int64
		source     string
	}{
		{"proc/self/status", "VmSize:\t 1 kB\nVmData:\t 2 kB\n", math.MaxInt64, ""},
		{"proc/meminfo", "MemTotal:  90 kB\nSwapTotal:  10 kB\n", 102400, "this machine"},
		{"proc/self/cgroup", "4:memory:/old/job\n0::/user/job\n", 102400, "this machine"},
		{"sys/fs/cgroup/user/job/memory.max", "max\n", 102400, "this machine"},
		{"sys/fs/cgroup/user/memory.max", "50000\n", 50000, "this job's or container's limit"},
		{"sys/fs/cgroup/memory/memory.limit_in_bytes", "40000\n", 40000, "this job's or container's limit"},
		{"proc/self/limits", "Max data size  unlimited  unlimited  bytes\nMax address space  31024  unlimited  bytes\n", 30000, "ulimit -v"},
	} {
		root[tt.file] = &fstest.MapFile{Data: []byte(tt.text)}
		if got, source := leastLimit(root); got != tt.want || source != tt.source {
			t.Errorf("with %s: %d by %q, want %d by %q", tt.file, got, source, tt.want, tt.source)
		}
	}
}
