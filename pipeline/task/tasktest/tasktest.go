// Package tasktest runs specs in memory, for the tests of stages. Give a spec
// task.Literal inputs, or port.Of an earlier Result. Every output is encoded and
// decoded on its way, as it would be by the cache.
package tasktest

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline/task"
)

// Result is a finished task.
type Result struct {
	task.Result
	spec task.Spec
}

// Spec makes a Result a task.Producer.
func (r *Result) Spec() task.Spec { return r.spec }

// Run runs a spec, and fails the test if it fails.
func Run(t testing.TB, spec task.Spec) *Result {
	t.Helper()
	return RunFused(t, spec)[0]
}

// RunFused runs specs as one batch, and fails the test if that fails.
func RunFused(t testing.TB, specs ...task.Spec) []*Result {
	t.Helper()
	results, err := runBatch(t.Context(), specs)
	if err != nil {
		t.Fatalf("%s: %v", specs[0].Stage(), err)
	}
	return results
}

// Try runs a spec that may fail.
func Try(ctx context.Context, spec task.Spec) (*Result, error) {
	results, err := runBatch(ctx, []task.Spec{spec})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// Output returns one output of a finished task.
func Output[T any](t testing.TB, result *Result, port task.Port[T]) T {
	t.Helper()
	value, err := port.Of(result).From(runtime{})
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// Rows returns the rows of one type that a task inserted.
func Rows[R task.Row](result *Result) []R {
	var all []R
	for _, rows := range result.Rows {
		if slice, ok := rows.Slice.([]R); ok {
			all = append(all, slice...)
		}
	}
	return all
}

func runBatch(ctx context.Context, specs []task.Spec) ([]*Result, error) {
	batch := make([]task.Member, len(specs))
	for i, spec := range specs {
		if _, err := json.Marshal(spec); err != nil {
			return nil, fmt.Errorf("parameters: %w", err)
		}
		batch[i] = task.Member{Spec: spec, Context: task.NewContext(ctx, runtime{ctx})}
	}
	if err := task.RunBatch(batch); err != nil {
		return nil, err
	}
	return lists.Map(batch, func(m task.Member) *Result { return &Result{m.Context.Result(), m.Spec} }), nil
}

type runtime struct{ ctx context.Context }

func (runtime) Progress(done, total int64) {}

func (runtime) Load(source *task.Source, decode task.Decoder) (any, error) {
	value, ok := source.Producer.(*Result).Outputs[source.Port]
	if !ok {
		return nil, fmt.Errorf("%s: %w", source.Port, task.ErrNoOutput)
	}
	data, err := task.Encode(value)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

func (r runtime) Subtasks(specs []task.Spec, consume func(int, task.Producer) error) error {
	for i, spec := range specs {
		result, err := Try(r.ctx, spec)
		if err != nil {
			return err
		}
		if err := consume(i, result); err != nil {
			return err
		}
	}
	return nil
}
