package tablemodel

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"testing"

	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/lists"
)

// The files in testdata are models of format 1, of made-up rows. They must never be saved
// again: every release has to open them as they are.
var fixtures = map[string]string{"classes.model": "[[{1 1}] [{1 1}] [{0 0.9477} {1 0.05225}]]", "numbers.model": "[[{0 0.03667}] [{0 2.057}] [{0 -1.05}]]"}

const newRows = "x,z,colour\n0.1,,red\n2.5,-9999,teal\n-1,0.5,\n"

func fixture(tb testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func predict(t *testing.T, data []byte) (string, error) {
	m, err := Read(data)
	if err != nil {
		return "", err
	}
	fresh, err := m.Encode([]byte(newRows))
	if err != nil {
		return "", err
	}
	votes, err := m.Predict(t.Context(), fresh.Features)
	return fmt.Sprint(lists.Map(votes, func(row []knn.Vote) []string {
		return lists.Map(row, func(v knn.Vote) string { return fmt.Sprintf("{%d %.4g}", v.Class, v.Weight) })
	})), err
}

func TestModelsOfFormat1Predict(t *testing.T) {
	for name, want := range fixtures {
		if got, err := predict(t, fixture(t, name)); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %s", name, got, err, want)
		}
	}
}

func sealed(body []byte) []byte {
	sum := sha256.Sum256(body)
	return append(slices.Clip(body), sum[:]...)
}

func TestDamageIsRefused(t *testing.T) {
	for name := range fixtures {
		data := fixture(t, name)
		for at := 0; at < len(data); at += 3 {
			changed := bytes.Clone(data)
			changed[at] ^= 1 << (at % 8)
			for _, damaged := range [][]byte{changed, data[:at], sealed(data[:min(at, len(data)-sha256.Size-1)])} {
				if _, err := Read(damaged); err == nil {
					t.Fatalf("%s opens with damage at byte %d", name, at)
				}
			}
			predict(t, sealed(changed[:len(data)-sha256.Size])) // With a new checksum it may open, but must not panic.
		}
	}
}

func FuzzRead(f *testing.F) {
	for name := range fixtures {
		data := fixture(f, name)
		f.Add(data[:len(data)-sha256.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) { predict(t, sealed(body)) })
}
