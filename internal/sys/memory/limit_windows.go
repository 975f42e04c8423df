package memory

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryStatus is Windows's MEMORYSTATUSEX.
type memoryStatus struct {
	length, _   uint32
	_, _        uint64
	commitLimit uint64 // Memory and page files, or the process's own limit if that is less.
	_           [4]uint64
}

func limit() (int64, string) {
	status := memoryStatus{length: uint32(unsafe.Sizeof(memoryStatus{}))}
	if ok, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return math.MaxInt64, ""
	}
	return int64(status.commitLimit), machine
}
