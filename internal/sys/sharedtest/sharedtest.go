// Package sharedtest finds the reference material that tests read in place,
// in a folder named shared beside the checkout.
package sharedtest

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above the working directory (%v)", err)
	return ""
}

// Path returns the absolute path of a file under ../shared. Where that folder is
// absent, it calls Missing.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	shared := filepath.Join(filepath.Dir(Root(t)), "shared")
	if _, err := os.Stat(shared); err != nil {
		Missing(t, "../shared")
	}
	return filepath.Join(append([]string{shared}, elements...)...)
}

// Missing skips a test that needs something absent, or fails it under CI=true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is absent, and CI must run this test", what)
	}
	t.Skipf("skipped: %s is absent", what)
}
