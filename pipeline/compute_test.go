package pipeline

import (
	"context"
	"errors"
	"testing"

	"whichnorm/pipeline/task"
)

// deaf cancels its run, and then never looks at its context.
type deaf struct {
	cancel func()
	end    <-chan struct{}
}

func (deaf) Stage() string { return "deaf" }

func (s deaf) Run(*task.Context) error {
	s.cancel()
	<-s.end
	return nil
}

func TestACancelledRunEndsThoughATaskGoesOn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	graph := new(Graph)
	graph.Add(deaf{cancel, t.Context().Done()}, Labels{})
	if _, err := newFixture(t).try(ctx, graph); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
