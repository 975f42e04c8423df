//go:build !linux

package packed

func preferHugePages([]byte) {}
