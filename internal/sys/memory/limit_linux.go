package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
)

func limit() (int64, string) { return leastLimit(os.DirFS("/")) }

func leastLimit(root fs.FS) (least int64, source string) {
	least = math.MaxInt64
	offer := func(bytes int64, name string) {
		if bytes < least {
			least, source = max(bytes, 0), name
		}
	}
	meminfo, limits, status := read(root, "proc/meminfo"), read(root, "proc/self/limits"), read(root, "proc/self/status")
	if total, ok := numberAfter(meminfo, "MemTotal:"); ok {
		swap, _ := numberAfter(meminfo, "SwapTotal:")
		offer((total+swap)<<10, machine)
	}
	// Go reserves much address space at its start, which counts against these two.
	for _, limit := range []struct{ name, label, used string }{{"ulimit -v", "Max address space", "VmSize:"}, {"ulimit -d", "Max data size", "VmData:"}} {
		if bytes, ok := numberAfter(limits, limit.label); ok {
			used, _ := numberAfter(status, limit.used)
			offer(bytes-used<<10, limit.name)
		}
	}
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		mount, file := "sys/fs/cgroup", "memory.max"
		group, ok := strings.CutPrefix(strings.TrimSpace(line), "0::")
		if !ok { // Version 1.
			mount, file = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
			_, group, ok = strings.Cut(strings.TrimSpace(line), ":memory:")
		}
		for dir := path.Join(mount, group); ok && strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			if bytes, ok := numberAfter(read(root, path.Join(dir, file)), ""); ok {
				offer(bytes, "this job's or container's limit")
			}
		}
	}
	return least, source
}

// read gives nothing for a file that the system lacks.
func read(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name)
	return string(text)
}

// numberAfter fails on a word such as "unlimited" or "max".
func numberAfter(text, label string) (int64, bool) {
	_, rest, _ := strings.Cut(text, label)
	for word := range strings.FieldsSeq(rest) {
		number, err := strconv.ParseInt(word, 10, 64)
		return number, err == nil
	}
	return 0, false
}
