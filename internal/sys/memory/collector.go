package memory

import (
	"runtime"
	"runtime/debug"
)

// PostponeCollection lets the heap reach 32 MiB before it is first collected.
// Most commands end sooner, and collecting from 4 MiB on takes a tenth of their time.
func PostponeCollection() {
	const usual, first = 100, 800
	if chosen := debug.SetGCPercent(first); chosen != usual {
		debug.SetGCPercent(chosen) // The user set GOGC.
		return
	}
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
