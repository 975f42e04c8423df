//go:build wine

package cli

import _ "unsafe" // For go:linkname.

// Wine 8 lacks the call by which os.RemoveAll deletes, so no test could remove its
// folder. This switch makes Go use the call of older Windows.
//
//go:linkname deleteAsOlderWindows internal/syscall/windows.TestDeleteatFallback
var deleteAsOlderWindows bool

func init() { deleteAsOlderWindows = true }
