// Package task is all that a stage may use of the pipeline: inputs, outputs,
// result rows, subtasks, progress and notes.
package task

// A Spec is a struct that describes one piece of work. Its JSON encoding is its
// parameters, so it must be canonical, and `json:"-"` marks a field that cannot
// change the result. Its exported Input fields, at any depth, are its inputs.
// Its type's package, with all that the package imports, is its code.
type Spec interface {
	Stage() string
	Run(ctx *Context) error
}

// A Fuser is a spec that is cheaper to run beside others. Specs of one type that
// have the same inputs and the same FuseKey, and are not cached, go to one call
// of RunFused on the first of them, and never to Run. Each member keeps its own
// key, so its result must not depend on its company.
type Fuser interface {
	Spec
	FuseKey() string
	RunFused(batch []Member) error
}

// A Member is one spec of a fused batch, with the context that takes its results.
// Any member's context serves for the batch's inputs, progress and subtasks.
type Member struct {
	Spec    Spec
	Context *Context
}

// A Sizer is a spec that knows how many bytes it needs beyond its inputs, which
// it may load to find out. A fused batch needs the sum over its members. Other
// specs are taken to need as much again as their inputs.
type Sizer interface {
	Memory(ctx *Context) (int64, error)
}

// RunBatch runs one spec, or several that fuse.
func RunBatch(batch []Member) error {
	if fuser, ok := batch[0].Spec.(Fuser); ok {
		return fuser.RunFused(batch)
	}
	return batch[0].Spec.Run(batch[0].Context)
}
