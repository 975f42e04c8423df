// Package slurm runs subtasks as job arrays over a shared folder. Workers read and
// write files there, and only the coordinator, which runs the graph, opens the store.
//
// Only a result file with a valid checksum counts as success, so neither sacct nor exit
// codes are needed. Every worker reads the whole table, so four times as many shards mean
// four times the reads, and for a dense search twice the results to merge.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
)

// Config says where and how jobs run.
type Config struct {
	Folder  string   // Absolute, seen by every node, and this command's alone.
	Program string   // The path of whichnorm on the nodes.
	Options []string // For sbatch.
	Specs   Specs    // Subtasks of other types run on the coordinator.
}

// Counts says what became of a run's shards.
type Counts struct{ Submitted, Adopted, Retried atomic.Int64 }

// Executor is a pipeline.Executor. Its caller sees to it that it is its folder's only one.
type Executor struct {
	Config
	Counts
	shared    folder
	inherited map[store.Digest]arrayTask // What an earlier coordinator left in the queue.
	pace      time.Duration              // The least time between two calls of squeue.

	submitting sync.Mutex // Guards the next two.
	arraySize  int
	inputs     map[store.Digest]int64 // The sizes of those that are in the folder.

	asking  sync.Mutex // Guards the rest.
	queue   map[arrayTask]queued
	asked   time.Time // When the call that gave queue began.
	tried   time.Time
	failing time.Time // Since when squeue has failed, if it does.
}

// Check says whether Slurm's programs are installed.
func Check() error {
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("--executor slurm needs %s, which is not on the PATH; run on the cluster's login node, or leave the flag out", program)
		}
	}
	return nil
}

// Open prepares the folder, and finds the jobs that a killed coordinator left running.
func Open(config Config) (e *Executor, err error) {
	e = &Executor{Config: config, shared: folder(config.Folder), pace: time.Second,
		inherited: make(map[store.Digest]arrayTask), inputs: make(map[store.Digest]int64)}
	for _, dir := range []string{e.shared.inputs(), e.shared.results(), e.shared.arrays()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("%w; name a folder that every node can write with --shared", err)
		}
	}
	living, err := e.living()
	for t := range living {
		if manifest, err := os.ReadFile(e.shared.file(t, ".json")); err == nil {
			e.inherited[store.Sum(manifest)] = t
		}
	}
	return e, err
}

// living returns the folder's tasks that wait or run.
func (e *Executor) living() (map[arrayTask]queued, error) {
	arrays, err := names(e.shared.arrays())
	if len(arrays) == 0 {
		return nil, err
	}
	queue, err := listQueue()
	maps.DeleteFunc(queue, func(t arrayTask, q queued) bool { return !arrays[t.array] || !q.alive() })
	return queue, err
}

func names(dir string) (map[string]bool, error) {
	entries, err := os.ReadDir(dir)
	found := make(map[string]bool, len(entries))
	for _, entry := range entries {
		found[entry.Name()] = true
	}
	return found, err
}

// ErrLeftJobs reports that Close could not cancel.
var ErrLeftJobs = errors.New("jobs may still be in the queue; cancel them with scancel --name=whichnorm")

// Close cancels the jobs that remain. After a complete run it removes the folder;
// otherwise its results and logs stay for the next.
func (e *Executor) Close(complete bool) error {
	living, err := e.living()
	var jobs []string
	for _, q := range living {
		jobs = append(jobs, q.job)
	}
	if slices.Sort(jobs); len(jobs) > 0 {
		_, err = command("", "scancel", append([]string{"--quiet"}, slices.Compact(jobs)...)...)
	}
	if complete {
		// A job that is just ending may still write here. gc takes what that leaves.
		os.RemoveAll(e.Folder)
		os.Remove(filepath.Dir(e.Folder))
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrLeftJobs, err)
	}
	return nil
}

// Width lets many searches wait for the cluster at once.
func (*Executor) Width() int { return max(32, pipeline.Local{}.Width()) }

func (e *Executor) Execute(ctx context.Context, jobs []pipeline.Job, done func(int, task.Result) error) error {
	if slices.ContainsFunc(jobs, func(job pipeline.Job) bool { return e.Specs.find(job.Manifest.Spec) == nil }) {
		return pipeline.Local{}.Execute(ctx, jobs, done)
	}
	w := &watch{Executor: e, ctx: ctx, done: done}
	for i, job := range jobs {
		s := &shard{Job: job, number: i}
		if t, ok := e.inherited[job.Key]; ok {
			s.task = t
			e.Adopted.Add(1)
		}
		w.open = append(w.open, s)
	}
	return w.run()
}

// squeuePatience is how long squeue may fail, as while the controller restarts.
const squeuePatience = 10 * time.Minute

// snapshot returns the queue as it was at a recent time. All searches share one call.
func (e *Executor) snapshot(age time.Duration) (queue map[arrayTask]queued, asked time.Time, err error) {
	e.asking.Lock()
	defer e.asking.Unlock()
	if now := time.Now(); now.Sub(e.tried) >= max(age, e.pace) {
		e.tried = now
		if queue, err = listQueue(); err == nil {
			e.queue, e.asked, e.failing = queue, now, time.Time{}
		} else if e.failing = cmp.Or(e.failing, now); now.Sub(e.failing) > squeuePatience {
			return nil, e.asked, err
		}
	}
	return e.queue, e.asked, nil
}

// share puts a job's inputs in the folder, and returns what a worker needs in memory.
func (e *Executor) share(ctx context.Context, job pipeline.Job) (memory int64, err error) {
	const program = 256 << 20
	// A worker holds each input as bytes, decoded, prepared for its distance and in float32.
	const copies = 4
	for _, input := range task.Inputs(job.Spec) {
		digest := job.Manifest.Inputs[input.Name]
		if _, ok := e.inputs[digest]; !ok {
			data, err := readSealed(e.shared.input(digest))
			if err != nil {
				if data, err = job.Encoded(input.Source); err == nil {
					err = writeSealed(e.shared.input(digest), data)
				}
			}
			if err != nil {
				return 0, err
			}
			e.inputs[digest] = int64(len(data))
		}
		memory += copies * e.inputs[digest]
	}
	var working int64
	if sizer, ok := job.Spec.(task.Sizer); ok {
		working, err = sizer.Memory(task.NewContext(ctx, job.Runtime))
	}
	return program + memory + working, err
}

// lastWords returns the end of a task's log, to follow a message.
func (e *Executor) lastWords(t arrayTask) string {
	path := e.shared.file(t, ".log")
	log, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return "; it left no log, so check that the nodes see " + e.Folder + ", or name a folder that they do with --shared"
	}
	text := strings.TrimSpace(string(log))
	if text == "" {
		return "; for more time or memory use --sbatch"
	}
	return "; " + path + " ends with " + strconv.Quote(text[strings.LastIndexByte(text, '\n')+1:])
}
