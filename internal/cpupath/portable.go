//go:build !amd64 || purego

package cpupath

const hasAssembly = false
