package task

import (
	"errors"
	"fmt"
)

// A Producer is a task whose outputs others can name: a node of a graph, or a
// finished subtask.
type Producer interface {
	Spec() Spec
}

// A Port names one output of a stage, and fixes its type.
type Port[T any] struct{ name string }

// NewPort returns the port of that name. Encode says which types it can carry.
func NewPort[T any](name string) Port[T] { return Port[T]{name} }

// Put sets the running task's output. Later tasks share the value in memory, so
// nobody may change it afterwards.
func (p Port[T]) Put(ctx *Context, value T) {
	ctx.mutex.Lock()
	defer ctx.mutex.Unlock()
	ctx.result.Outputs[p.name] = value
}

// Derive is Put for a large value that is quicker to compute again than to hash and
// store. It is identified by its task's key, so its readers rerun whenever the task
// does. If they need it while the task is cached, the spec runs once more, unrecorded.
func (p Port[T]) Derive(ctx *Context, value T, bytes int64) {
	p.Put(ctx, value)
	ctx.mutex.Lock()
	defer ctx.mutex.Unlock()
	ctx.result.Derived[p.name] = bytes
}

// Of returns this output of a producer, as an input for another spec.
func (p Port[T]) Of(producer Producer) Input[T] {
	return Input[T]{&Source{Producer: producer, Port: p.name}}
}

// Source says where an input comes from: a producer's port or, where Producer is
// nil, a literal value.
type Source struct {
	Producer Producer
	Port     string
	Literal  any
}

// An Input is a field of a spec that stands for a value. It enters the task's key
// as the digest of that value. The zero Input is an optional input left out.
type Input[T any] struct{ source *Source }

// Literal returns an input that holds a value already in memory, such as the
// bytes of a user's file. It is identified by its content and is not stored.
func Literal[T any](value T) Input[T] { return Input[T]{&Source{Literal: value}} }

// IsZero reports whether the input was left out.
func (in Input[T]) IsZero() bool { return in.source == nil }

// Source returns where the input comes from, or nil if it was left out.
func (in Input[T]) Source() *Source { return in.source }

// MarshalJSON keeps the input out of the spec's parameters.
func (in Input[T]) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// Load returns the value, which is shared and must not be changed. An input that
// was left out gives T's zero value.
func (in Input[T]) Load(ctx *Context) (T, error) { return in.From(ctx.runtime) }

// A Loader holds outputs. Every Runtime is one, and so is a finished run.
type Loader interface {
	// Load returns an output, calling decode unless the value is in memory.
	Load(source *Source, decode Decoder) (any, error)
}

// From is Load outside a task.
func (in Input[T]) From(loader Loader) (T, error) {
	var zero T
	if in.source == nil {
		return zero, nil
	}
	value := in.source.Literal
	if in.source.Producer != nil {
		var err error
		if value, err = loader.Load(in.source, decode[T]); err != nil {
			return zero, err
		}
	}
	typed, ok := value.(T)
	if !ok {
		return zero, fmt.Errorf("task: input %q holds a %T, not a %T", in.source.Port, value, zero)
	}
	return typed, nil
}

// ErrNoOutput reports an input whose producer never put that output.
var ErrNoOutput = errors.New("the task has no such output")
