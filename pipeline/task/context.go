package task

import (
	"context"
	"fmt"
	"sync"
)

// Runtime is what runs a task: the scheduler, a worker or a test.
type Runtime interface {
	Loader
	Progress(done, total int64)
	Subtasks(specs []Spec, consume func(i int, done Producer) error) error
}

// Context connects a running spec to the pipeline, and ends when the run is
// cancelled. It is safe for concurrent use.
type Context struct {
	context.Context
	runtime Runtime
	mutex   sync.Mutex
	result  Result
}

// Result is all that a task produced. It is stored whole or not at all.
type Result struct {
	Outputs map[string]any   // By port.
	Derived map[string]int64 // The sizes of the outputs that are not to be stored.
	Rows    []Rows
	Notes   []string
}

// A Row is a struct whose `db` tags name the columns of a result table. The
// store adds task_id. A nil pointer is NULL.
type Row interface {
	Table() string
}

// Rows is a slice of one Row type, and its table.
type Rows struct {
	Table string
	Slice any
}

// NewContext is for implementations of Runtime.
func NewContext(ctx context.Context, runtime Runtime) *Context {
	return &Context{Context: ctx, runtime: runtime, result: Result{Outputs: make(map[string]any), Derived: make(map[string]int64)}}
}

// Result returns what the spec produced, once it has returned.
func (c *Context) Result() Result { return c.result }

// Progress reports how far the task is, in any unit. It is cheap.
func (c *Context) Progress(done, total int64) { c.runtime.Progress(done, total) }

// ProgressShare is Progress for work that knows only the share, from 0 to 1, that is done.
func (c *Context) ProgressShare(share float64) {
	const steps = 1 << 20
	c.Progress(int64(share*steps), steps)
}

// Notef tells the user something. A note is stored, and shown again whenever the
// task comes from the cache.
func (c *Context) Notef(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.result.Notes = append(c.result.Notes, fmt.Sprintf(format, args...))
}

// Subtasks runs the shards of a long task. Their inputs are the task's own. Each
// is cached like a task until this task is stored, so a killed run resumes after
// the last finished one. consume gets them one at a time, in order, and reads
// their outputs with port.Of(done).Load(ctx). Subtasks insert no rows, and the
// progress of each counts as an equal part of the task's.
func (c *Context) Subtasks(specs []Spec, consume func(i int, done Producer) error) error {
	return c.runtime.Subtasks(specs, consume)
}

// Insert adds result rows. It keeps the slice, so the caller must not reuse it.
func Insert[R Row](ctx *Context, rows ...R) {
	if len(rows) == 0 {
		return
	}
	ctx.mutex.Lock()
	defer ctx.mutex.Unlock()
	ctx.result.Rows = append(ctx.result.Rows, Rows{Table: rows[0].Table(), Slice: rows})
}
