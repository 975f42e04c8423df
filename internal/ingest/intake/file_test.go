package intake

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestReadGivesEveryByte(t *testing.T) {
	for _, size := range []int{0, 100, 1 << 20, 8 << 20, 8<<20 + 3} {
		want, path := make([]byte, size), filepath.Join(t.TempDir(), "table")
		rand.NewChaCha8([32]byte{}).Read(want)
		if err := os.WriteFile(path, want, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes came back as %d others, with error %v", size, len(got), err)
		}
	}
}
