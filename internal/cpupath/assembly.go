//go:build amd64 && !purego

package cpupath

const hasAssembly = true
