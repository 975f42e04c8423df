package pipeline

import (
	"fmt"
	"sync"
	"time"

	"whichnorm/internal/store"
	"whichnorm/pipeline/task"
)

// computed is a task that has just been stored, with its outputs still in memory.
type computed struct {
	stored *store.Task
	values map[string]any
}

// batchRuntime is the task.Runtime of one batch.
type batchRuntime struct {
	*runner
	node     *Node // Takes the progress. Nil for a subtask that is being repaired.
	mutex    sync.Mutex
	subtasks []store.Digest
}

func (b *batchRuntime) Progress(done, total int64) {
	if b.Observer != nil && b.node != nil {
		b.Observer.Progress(b.node, done, total)
	}
}

// compute runs a batch and stores its members. After an error, the outcome has
// results for those that were stored before it.
func (r *runner) compute(batch []*unit) (o outcome) {
	o.batch = batch
	defer func(start time.Time) { o.seconds = time.Since(start).Seconds() }(time.Now())
	runtime := &batchRuntime{runner: r, node: batch[0].node}
	members := make([]task.Member, len(batch))
	for i, u := range batch {
		members[i] = task.Member{Spec: u.spec, Context: task.NewContext(r.ctx, runtime)}
	}
	if o.err = task.RunBatch(members); o.err != nil {
		return o
	}
	for i, u := range batch {
		var result computed
		if result, o.err = r.commit(u, members[i].Context.Result()); o.err != nil {
			return o
		}
		o.results = append(o.results, result)
	}
	if len(runtime.subtasks) > 0 {
		o.err = r.Store.DropSubtasks(runtime.subtasks)
	}
	return o
}

func (r *runner) commit(u *unit, result task.Result) (computed, error) {
	// A stage that stopped early on cancellation may not have said so.
	if err := r.ctx.Err(); err != nil {
		return computed{}, err
	}
	outputs := make(map[string][]byte, len(result.Outputs))
	for port, value := range result.Outputs {
		if _, derived := result.Derived[port]; derived {
			continue
		}
		var err error
		if outputs[port], err = task.Encode(value); err != nil {
			return computed{}, fmt.Errorf("encoding output %q of %s: %w", port, u.spec.Stage(), err)
		}
	}
	stored, err := r.Store.Commit(store.Finished{
		Run: r.run, Stage: u.spec.Stage(), Manifest: u.encoded, Subtask: u.node == nil,
		Outputs: outputs, Derived: result.Derived, Rows: result.Rows, Notes: result.Notes,
	})
	return computed{stored, result.Outputs}, err
}
