package pipeline

import (
	"path/filepath"
	"testing"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

var derivedBytes = task.NewPort[[]byte]("bytes")

type derivingSpec struct {
	Runs *int `json:"-"`
}

func (derivingSpec) Stage() string { return "derive" }

func (s derivingSpec) Run(ctx *task.Context) error {
	*s.Runs++
	derivedBytes.Derive(ctx, make([]byte, 2<<20), 2<<20)
	return nil
}

func TestADerivedOutputIsComputedOnlyWhenReadAndNeverStored(t *testing.T) {
	s, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "results.db"), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	runs := 0
	for round := range 2 {
		graph := new(Graph)
		node := graph.Add(derivingSpec{&runs}, Labels{}).Keep()
		result, err := Run(t.Context(), graph, Options{Store: s, Study: "test", CodeHash: func(string) (string, error) { return "code", nil }})
		if err != nil || runs != 1 || result.Cached != round {
			t.Fatalf("round %d: %d runs, error %v", round, runs, err)
		}
		if data, err := derivedBytes.Of(node).From(result); err != nil || len(data) != 2<<20 || runs != 1+round {
			t.Fatalf("round %d: %d bytes after %d runs, error %v", round, len(data), runs, err)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(s.BlobDir(), "*")); len(files) > 0 {
		t.Errorf("stored %v", files)
	}
}

func TestEveryPieceOfALargeLiteralCounts(t *testing.T) {
	data := make([]byte, 3<<20+5)
	seen := map[store.Digest]bool{sumInParallel(data): true, sumInParallel(data[1:]): true}
	for _, at := range []int{0, 1 << 20, len(data) - 1} {
		data[at]++
		seen[sumInParallel(data)] = true
	}
	if len(seen) != 5 {
		t.Errorf("five inputs have %d digests", len(seen))
	}
}
