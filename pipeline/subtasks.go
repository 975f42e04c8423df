package pipeline

import (
	"context"
	"runtime"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline/task"
)

// A Job is a subtask that is not cached. Its manifest says all that another
// machine needs: the spec's type, its JSON, and the digest of each input.
type Job struct {
	Key      store.Digest
	Manifest Manifest
	Spec     task.Spec
	Runtime  task.Runtime // Loads its inputs and takes its progress.
	// Encoded returns the bytes of one of its inputs.
	Encoded func(input *task.Source) ([]byte, error)
}

// An Executor computes subtasks, here or elsewhere.
type Executor interface {
	// Execute calls done once for each job, in any order but never concurrently.
	// done stores the result, in which a []byte stands for an encoded output.
	Execute(ctx context.Context, jobs []Job, done func(job int, result task.Result) error) error
	// Width returns how many tasks of the graph may be under way at once.
	Width() int
}

// Local runs jobs in this process, in turn, since each uses every core.
type Local struct{}

func (Local) Width() int { return runtime.GOMAXPROCS(0) }

func (Local) Execute(ctx context.Context, jobs []Job, done func(int, task.Result) error) error {
	for i, job := range jobs {
		member := task.Member{Spec: job.Spec, Context: task.NewContext(ctx, job.Runtime)}
		if err := task.RunBatch([]task.Member{member}); err != nil {
			return err
		}
		if err := done(i, member.Context.Result()); err != nil {
			return err
		}
	}
	return nil
}

// shardRuntime scales a subtask's progress to its part of the whole.
type shardRuntime struct {
	*batchRuntime
	index, count int
}

const stepsPerShard = 1000

func (s shardRuntime) Progress(done, total int64) {
	steps := int64(stepsPerShard * float64(done) / float64(max(total, 1)))
	s.batchRuntime.Progress(int64(s.index)*stepsPerShard+steps, int64(s.count)*stepsPerShard)
}

func (b *batchRuntime) Subtasks(specs []task.Spec, consume func(int, task.Producer) error) error {
	shards := lists.Map(specs, func(spec task.Spec) *unit { return &unit{spec: spec, inputs: task.Inputs(spec)} })
	if err := b.resolve(shards); err != nil {
		return err
	}
	var jobs []Job
	var missing []*unit
	b.mutex.Lock()
	for i, shard := range shards {
		b.subtasks = append(b.subtasks, shard.key)
		if shard.stored == nil {
			missing = append(missing, shard)
			jobs = append(jobs, Job{shard.key, shard.manifest, shard.spec, shardRuntime{b, i, len(shards)}, b.encoded})
		}
	}
	b.mutex.Unlock()

	next := 0
	consumeFinished := func() error {
		for ; next < len(shards) && shards[next].stored != nil; next++ {
			if err := consume(next, shards[next]); err != nil {
				return err
			}
			shardRuntime{b, next, len(shards)}.Progress(1, 1)
		}
		return nil
	}
	if err := consumeFinished(); err != nil || len(jobs) == 0 {
		return err
	}
	return b.Executor.Execute(b.ctx, jobs, func(job int, result task.Result) error {
		shard := missing[job]
		fresh, err := b.commit(shard, result)
		if err != nil {
			return err
		}
		shard.stored = fresh.stored
		for port, value := range fresh.values {
			if _, encoded := value.([]byte); !encoded {
				b.values.hold(output{shard, port}, value)
				defer b.values.release(output{shard, port})
			}
		}
		return consumeFinished()
	})
}
