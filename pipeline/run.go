package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline/task"
)

// DefaultMemory is small because tasks are parallel inside: running large ones
// one at a time costs little.
const DefaultMemory = 1 << 30

// Options says where and how a graph runs.
type Options struct {
	Store    *store.Store
	CodeHash CodeHash
	Study    string
	Scope    string // See store.Study.
	Version  string // Of the program. Like Seed, it is only recorded.
	Seed     uint64
	Call     store.Call
	Memory   int64 // Bytes that tasks side by side may need; a larger task runs alone.
	// Available returns the most bytes that the process can have, and what sets that
	// limit. A task that needs more is refused. It may be nil.
	Available func() (bytes int64, source string)
	Sharding  task.Sharding
	Executor  Executor // Runs subtasks; Local by default.
	Observer  Observer // May be nil.
}

// An Observer follows a run. Progress is called concurrently, and Finished only
// from the goroutine that called Run.
type Observer interface {
	// Progress reports on a running node, which stands for its whole batch.
	Progress(node *Node, done, total int64)
	Finished(event Event)
}

// Event says that a node is done, or has failed.
type Event struct {
	Node    *Node
	Reason  string // Why it ran; empty if it was cached.
	Seconds float64
	Notes   []string
	Err     error
}

// Result is a finished run. While its store is open it is a task.Loader, so a
// command reads an output with port.Of(node).From(result).
type Result struct {
	Run              int64
	Computed, Cached int
	*runner
}

type runner struct {
	*resolver
	ctx   context.Context
	abort context.CancelFunc
	run   int64
	// original, in a recheck, holds the nodes' outputs, and Store is a scratch one.
	original *store.Store
	budget   *semaphore.Weighted
	values   valueCache
}

func newRunner(ctx context.Context, resolver *resolver, run int64) *runner {
	r := &runner{resolver: resolver, run: run, values: valueCache{held: make(map[output]*heldValue), repairs: make(map[*unit]float64)}}
	r.ctx, r.abort = context.WithCancel(task.WithSharding(ctx, r.Sharding))
	if r.Executor == nil {
		r.Executor = Local{}
	}
	r.Memory = cmp.Or(r.Memory, DefaultMemory)
	r.budget = semaphore.NewWeighted(r.Memory)
	return r
}

// isFault reports an error after which the store can take nothing more.
func isFault(err error) bool {
	_, ok := errors.AsType[*store.Fault](err)
	return ok
}

// Run brings every node of a graph up to date, and records the run. A failed
// task stops only those that need it; the error is then an *Incomplete.
func Run(ctx context.Context, graph *Graph, options Options) (*Result, error) {
	run, err := options.Store.BeginRun(store.Study{Name: options.Study, Scope: options.Scope}, options.Version, options.Seed, options.Call)
	if err != nil {
		return nil, err
	}
	resolver, roots := newResolver(graph, options)
	r := newRunner(ctx, resolver, run)
	failures, err := r.schedule(roots)

	result := &Result{Run: run, runner: r}
	links := result.links()
	if err == nil && len(links) < graph.Len() {
		err = cmp.Or[error](ctx.Err(), &Incomplete{Failures: failures, Blocked: graph.Len() - len(links) - len(failures)})
	}
	if endErr := options.Store.EndRun(run, links, err == nil); endErr != nil && !isFault(err) {
		err = errors.Join(err, endErr)
	}
	return result, err
}

// links lists and counts the nodes that are done.
func (r *Result) links() []store.Link {
	var links []store.Link
	for _, u := range r.units {
		if u.stored == nil {
			continue
		}
		n := u.node
		link := store.Link{Stage: n.Stage(), Name: n.Name(), TaskID: u.stored.ID, Dataset: n.Dataset, Scaling: n.Scaling, Variant: n.Variant, Alias: n.Alias}
		if repair, ok := r.values.repairs[u]; ok {
			u.reason, u.seconds = reasonLost, repair
		}
		if link.Cached = u.reason == ""; link.Cached {
			r.Cached++
		} else {
			link.Reason, link.Seconds = &u.reason, u.seconds
			r.Computed++
		}
		links = append(links, link)
	}
	return links
}

// Incomplete is the error of a run in which tasks failed. The rest is stored.
type Incomplete struct {
	Failures []Event // In the graph's order.
	Blocked  int     // Nodes that needed a failed one.
}

// Error gives each different failure a line that names its data set.
func (e *Incomplete) Error() string {
	var lines []string
	for _, failure := range e.Failures {
		line := failure.Err.Error()
		if dataset := failure.Node.Dataset; !strings.Contains(line, dataset) {
			line = fmt.Sprintf("%s: %s", dataset, line)
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the tasks' own errors.
func (e *Incomplete) Unwrap() []error {
	return lists.Map(e.Failures, func(failure Event) error { return failure.Err })
}
