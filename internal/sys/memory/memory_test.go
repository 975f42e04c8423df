package memory

import "testing"

func TestTheSystemStatesALimit(t *testing.T) {
	if err := Check(64 << 20); err != nil {
		t.Errorf("64 MiB: %v", err)
	}
	if Check(1<<46) == nil {
		t.Error("64 TiB are allowed")
	}
}
