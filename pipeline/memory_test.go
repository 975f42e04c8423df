package pipeline

import (
	"strings"
	"testing"

	"whichnorm/pipeline/task"
)

// heavy is a suffix that claims a gibibyte.
type heavy struct{ suffix }

func (heavy) Memory(*task.Context) (int64, error) { return 1 << 30, nil }

func (s heavy) RunFused(batch []task.Member) error {
	for i := range batch {
		batch[i].Spec = batch[i].Spec.(heavy).suffix
	}
	return s.suffix.RunFused(batch)
}

func TestABatchIsSplitToFitAndATaskThatCannotFitIsRefused(t *testing.T) {
	f := newFixture(t)
	build := func(word string) *Graph {
		graph, in := new(Graph), task.Literal([]byte(word))
		for _, end := range []string{"w", "x", "y", "z"} {
			graph.Add(heavy{suffix{in, end, f.did}}, Labels{Detail: end})
		}
		return graph
	}
	f.Available = func() (int64, string) { return 5 << 30, "the test" }
	f.run(build("a"), "suffix w x", "suffix y z")
	f.Available = func() (int64, string) { return 512 << 20, "the test" }
	if _, err := f.try(t.Context(), build("b")); err == nil || !strings.HasPrefix(err.Error(), "suffix needs about 1.0 GiB of memory, but the test allows 512 MiB;") {
		t.Errorf("the error is %v", err)
	}
}
