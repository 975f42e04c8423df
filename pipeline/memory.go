package pipeline

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"whichnorm/pipeline/task"
)

// Tasks below this size do not make the process look up its limits.
const smallTask = 32 << 20

// computeWithinBudget runs a batch when there is memory for it. One that the machine
// cannot hold runs in halves, and a single task that it cannot hold is refused.
func (r *runner) computeWithinBudget(batch []*unit) outcome {
	need, err := r.memoryOf(batch)
	if err != nil {
		return outcome{batch: batch, err: err}
	}
	share := need
	if need > smallTask && r.Available != nil {
		available, source := r.Available()
		switch {
		case need > available && len(batch) == 1:
			return outcome{batch: batch, refused: true, err: fmt.Errorf("%s needs about %s of memory, but %s allows %s; use fewer rows or columns, or in a search a smaller k, or run where there is more",
				batch[0].spec.Stage(), humanize.IBytes(uint64(need)), source, humanize.IBytes(uint64(available)))}
		case need > available/2 && len(batch) > 1:
			return r.computeInHalves(batch)
		}
		// Tasks side by side leave half of the memory to the outputs that wait for readers.
		share = max(need, int64(float64(r.Memory)*min(1, 2*float64(need)/float64(available))))
	}
	share = min(share, r.Memory)
	if err := r.budget.Acquire(r.ctx, share); err != nil {
		return outcome{batch: batch, err: err}
	}
	defer r.budget.Release(share)
	return r.compute(batch)
}

func (r *runner) computeInHalves(batch []*unit) outcome {
	whole := outcome{batch: batch}
	for half := range slices.Chunk(batch, (len(batch)+1)/2) {
		o := r.computeWithinBudget(half)
		whole.results, whole.seconds = append(whole.results, o.results...), whole.seconds+o.seconds
		if whole.err, whole.refused = o.err, o.refused; o.err != nil {
			break
		}
	}
	return whole
}

func (r *runner) memoryOf(batch []*unit) (int64, error) {
	var inputs, working int64
	for _, input := range batch[0].inputs {
		blob, err := r.blob(input.Source)
		if err != nil {
			return 0, err
		}
		inputs += blob.Size
	}
	for _, u := range batch {
		sizer, ok := u.spec.(task.Sizer)
		if !ok {
			return 2 * inputs, nil
		}
		bytes, err := sizer.Memory(task.NewContext(r.ctx, &batchRuntime{runner: r}))
		if err != nil {
			return 0, err
		}
		working += bytes
	}
	return inputs + working, nil
}
