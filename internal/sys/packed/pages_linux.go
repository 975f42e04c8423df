package packed

import "golang.org/x/sys/unix"

// preferHugePages takes the memory of a large allocation, which starts on a page.
func preferHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // It is advice; a refusal changes nothing.
}
