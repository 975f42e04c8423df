package slurm

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
)

const (
	// attempts bounds the runs of one shard, and the refusals of sbatch in a row.
	attempts = 4
	// lateResult is how long a network file system may hide a finished task's file.
	lateResult = 70 * time.Second
)

type shard struct {
	pipeline.Job
	number    int
	task      arrayTask // Zero while it is to be submitted.
	submitted time.Time
	completed time.Time // When it was first seen completed without a result.
	failures  int
}

// watch sees the jobs of one call of Execute through.
type watch struct {
	*Executor
	ctx      context.Context
	done     func(int, task.Result) error
	open     []*shard
	refusals int
	retryAt  time.Time // Of sbatch.
}

func (w *watch) run() error {
	for start := time.Now(); ; {
		// Short searches are noticed soon, and long ones are light on the controller.
		pause := min(max(time.Since(start)/20, w.pace/20), 10*w.pace)
		// The queue is read first, so that a task that it shows as ended has had its say.
		queue, asked, err := w.snapshot(3 * pause)
		if err == nil {
			err = w.collect()
		}
		if err == nil {
			err = w.noteEnded(queue, asked)
		}
		if err == nil {
			err = w.submit()
		}
		if err != nil || len(w.open) == 0 {
			return err
		}
		select {
		case <-w.ctx.Done():
			return w.ctx.Err()
		case <-time.After(pause):
		}
	}
}

// collect stores the results that have arrived. Only a result proves that a task ran.
func (w *watch) collect() error {
	arrived, err := names(w.shared.results())
	w.open = slices.DeleteFunc(w.open, func(s *shard) bool {
		if err != nil || !arrived[string(s.Key)] {
			return false
		}
		var r result
		path := w.shared.result(s.Key)
		if data, damage := readSealed(path); damage != nil || cbor.Unmarshal(data, &r) != nil {
			os.Remove(path)
			s.completed = time.Now().Add(-lateResult) // There is nothing more to wait for.
			return false
		}
		outputs := make(map[string]any, len(r.Outputs))
		for port, data := range r.Outputs {
			outputs[port] = data
		}
		if err = w.done(s.number, task.Result{Outputs: outputs, Notes: r.Notes}); err == nil {
			os.Remove(path)
		}
		return true
	})
	return err
}

// noteEnded marks for another try the shards whose tasks ended without a result.
func (w *watch) noteEnded(queue map[arrayTask]queued, asked time.Time) error {
	for _, s := range w.open {
		q := queue[s.task]
		if s.task.array == "" || !asked.After(s.submitted) || q.alive() {
			continue
		}
		if q.state == "COMPLETED" {
			if s.completed.IsZero() {
				s.completed = time.Now()
			}
			if time.Since(s.completed) < lateResult {
				continue
			}
		}
		if s.failures++; s.failures == attempts {
			last := "left the queue"
			if q.state != "" {
				last = fmt.Sprintf("was job %s_%d and ended as %s", q.job, s.task.index, q.state)
			}
			return fmt.Errorf("a shard gave no result in %d tries on Slurm; the last %s%s", attempts, last, w.lastWords(s.task))
		}
		w.Retried.Add(1)
		s.task, s.completed = arrayTask{}, time.Time{}
	}
	return nil
}

// submit sends off the shards that have no task.
func (w *watch) submit() (err error) {
	waiting := slices.DeleteFunc(slices.Clone(w.open), func(s *shard) bool { return s.task.array != "" })
	if len(waiting) == 0 || time.Now().Before(w.retryAt) {
		return nil
	}
	w.submitting.Lock()
	defer w.submitting.Unlock()
	if w.arraySize == 0 {
		if w.arraySize, err = maxArraySize(); err != nil {
			return err
		}
	}
	for len(waiting) > 0 && w.ctx.Err() == nil {
		shards := waiting[:min(w.arraySize, len(waiting))]
		array := rand.Text()
		memory, err := w.prepare(array, shards)
		if err != nil {
			return err
		}
		dir := filepath.Join(w.shared.arrays(), array)
		if err := w.sbatch(dir, len(shards), memory); err != nil {
			os.RemoveAll(dir)
			return w.refused(err, len(shards))
		}
		for i, s := range shards {
			s.task, s.submitted = arrayTask{array, i}, time.Now()
		}
		w.Submitted.Add(int64(len(shards)))
		waiting, w.refusals = waiting[len(shards):], 0
	}
	return nil
}

// refused decides whether to try sbatch again. A limit on submitted jobs calls for smaller
// arrays, and then for waiting until some have ended, which may be other people's.
func (w *watch) refused(err error, tasks int) error {
	w.retryAt = time.Now().Add(w.pace << w.refusals)
	// Slurm names such limits AssocMaxSubmitJobLimit, QOSGrpSubmitJobsLimit and the like.
	if strings.Contains(err.Error(), "SubmitJob") {
		if tasks > 1 {
			w.arraySize = tasks / 2
			return nil
		}
		if living, _ := w.living(); len(living) > 0 || w.Submitted.Load() > 0 {
			w.retryAt = time.Now().Add(10 * w.pace)
			return nil
		}
	}
	if w.refusals++; w.refusals < attempts {
		return nil
	}
	return fmt.Errorf("%w; give what your cluster asks for with --sbatch", err)
}

// prepare writes an array's folder, and returns the most memory that a task needs.
func (w *watch) prepare(array string, shards []*shard) (most int64, err error) {
	if err := os.Mkdir(filepath.Join(w.shared.arrays(), array), 0o700); err != nil {
		return 0, err
	}
	for i, s := range shards {
		memory, err := w.share(w.ctx, s.Job)
		if err != nil {
			return 0, err
		}
		most = max(most, memory)
		manifest, err := json.Marshal(s.Manifest)
		if err == nil {
			err = os.WriteFile(w.shared.file(arrayTask{array, i}, ".json"), manifest, 0o600)
		}
		if err != nil {
			return 0, err
		}
	}
	return most, nil
}
