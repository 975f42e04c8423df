package pipeline

import (
	"fmt"
	"sync"
	"time"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/lists"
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

// Earlier makes the runtime a task.Archive.
func (b *batchRuntime) Earlier(stage, mark string) (tasks []task.StoredTask, err error) {
	keys, err := b.Store.KeysHolding(stage, mark)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	found, err := b.Store.Lookup(keys)
	for _, key := range keys {
		if stored := found[key]; stored != nil {
			tasks = append(tasks, func(port string) ([]byte, error) { return b.Store.ReadBlob(stored.Outputs[port]) })
		}
	}
	return tasks, err
}

func (b *batchRuntime) dropSubtasks() error {
	if len(b.subtasks) == 0 {
		return nil
	}
	return b.Store.DropSubtasks(b.subtasks)
}

// compute runs a batch and stores its members. After an error, the outcome has
// results for those that were stored before it.
func (r *runner) compute(batch []*unit) (o outcome) {
	o.batch = batch
	defer func(start time.Time) { o.seconds = time.Since(start).Seconds() }(time.Now())
	runtime := &batchRuntime{runner: r, node: batch[0].node}
	members := lists.Map(batch, func(u *unit) task.Member { return task.Member{Spec: u.spec, Context: task.NewContext(r.ctx, runtime)} })
	if o.err = r.runOrAbandon(members); o.err != nil {
		return o
	}
	for i, u := range batch {
		var result computed
		if result, o.err = r.commit(u, members[i].Context.Result()); o.err != nil {
			return o
		}
		o.results = append(o.results, result)
	}
	o.err = runtime.dropSubtasks()
	return o
}

// patience is how long a cancelled run waits for a task to stop by itself.
const patience = time.Second

// runOrAbandon makes a run end on cancellation even amid a loop that does not look for
// it. Such a task stores nothing. Only a cluster's executor is waited for, since it has
// jobs to cancel.
func (r *runner) runOrAbandon(members []task.Member) error {
	done := make(chan error, 1)
	go func() { done <- task.RunBatch(members) }()
	select {
	case err := <-done:
		return err
	case <-r.ctx.Done():
	}
	if _, local := r.Executor.(Local); !local {
		return <-done
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return r.ctx.Err()
	}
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
