package pipeline

import (
	"errors"
	"fmt"
	"sync"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

// valueCache keeps each decoded output for as long as a task still needs it.
type valueCache struct {
	mutex   sync.Mutex
	held    map[output]*heldValue
	repairs map[*unit]float64 // Seconds spent computing cached nodes again.
}

type output struct {
	producer *unit
	port     string
}

type heldValue struct {
	readers int
	loading sync.Mutex
	value   any
}

func (c *valueCache) hold(o output, fresh any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held[o] == nil {
		c.held[o] = &heldValue{value: fresh}
	}
	c.held[o].readers++
}

func (c *valueCache) release(o output) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held[o].readers--; c.held[o].readers == 0 {
		delete(c.held, o)
	}
}

// find returns the shared place of an output, or a private one if none is held.
func (c *valueCache) find(o output) *heldValue {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if held := c.held[o]; held != nil {
		return held
	}
	return new(heldValue)
}

func (c *valueCache) noteRepair(u *unit, seconds float64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.repairs[u] += seconds
}

func (r *runner) holdOutputs(u *unit, fresh map[string]any) {
	for _, port := range u.portsRead {
		r.values.hold(output{u, port}, fresh[port])
	}
	if u.node.keep {
		for port := range u.stored.Outputs {
			r.values.hold(output{u, port}, fresh[port])
		}
	}
}

func (r *runner) releaseInputs(u *unit) {
	for _, input := range u.inputs {
		if producer := r.producer(input.Source); producer != nil {
			r.values.release(output{producer, input.Source.Port})
		}
	}
}

// Load returns an output of a task that is done. If its blob is lost, the task
// runs again.
func (r *runner) Load(source *task.Source, decode task.Decoder) (any, error) {
	blob, err := r.blob(source)
	if err != nil {
		return nil, err
	}
	o := output{r.producer(source), source.Port}
	held := r.values.find(o)
	held.loading.Lock()
	defer held.loading.Unlock()
	if held.value != nil {
		return held.value, nil
	}
	if blob.Derived {
		held.value, err = r.derive(o)
		return held.value, err
	}
	data, err := r.storeOf(o.producer).ReadBlob(blob)
	var value any
	if errors.Is(err, store.ErrLostBlob) {
		value, err = r.repair(o, blob)
	} else if err == nil {
		value, err = decode(data)
	}
	if err == nil {
		held.value = value
	}
	return value, err
}

func (r *runner) storeOf(u *unit) *store.Store {
	if r.original != nil && u.node != nil {
		return r.original
	}
	return r.Store
}

// encoded returns an input as bytes, also one that has no blob.
func (r *runner) encoded(source *task.Source) ([]byte, error) {
	if source.Producer == nil {
		return task.Encode(source.Literal)
	}
	blob, err := r.blob(source)
	if err != nil {
		return nil, err
	}
	var value any
	o := output{r.producer(source), source.Port}
	if blob.Derived {
		value, err = r.Load(source, nil)
	} else if value, err = r.Store.ReadBlob(blob); errors.Is(err, store.ErrLostBlob) {
		value, err = r.repair(o, blob)
	}
	if err != nil {
		return nil, err
	}
	return task.Encode(value)
}

// derive computes an output that is never stored.
func (r *runner) derive(o output) (any, error) {
	runtime := &batchRuntime{runner: r}
	ctx := task.NewContext(r.ctx, runtime)
	if err := task.RunBatch([]task.Member{{Spec: o.producer.spec, Context: ctx}}); err != nil {
		return nil, err
	}
	return ctx.Result().Outputs[o.port], runtime.dropSubtasks()
}

// repair runs inside its reader's share of the memory budget: waiting for more
// while holding that share could deadlock.
func (r *runner) repair(o output, lost store.Blob) (any, error) {
	again := r.compute([]*unit{o.producer})
	if again.err != nil {
		return nil, again.err
	}
	r.values.noteRepair(o.producer, again.seconds)
	if again.results[0].stored.Outputs[o.port] != lost {
		// The readers' keys name the old digest, so they must not get the new value.
		return nil, fmt.Errorf("a lost output of %s came out differently when computed again; run the command once more", o.producer.spec.Stage())
	}
	return again.results[0].values[o.port], nil
}
