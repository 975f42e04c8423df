package pipeline

import (
	"fmt"
	"slices"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

// scheduler decides what runs when. One goroutine owns it; workers only compute.
type scheduler struct {
	*runner
	wave     []*unit                  // Their inputs are done, and their keys are not known yet.
	queue    []*unit                  // To compute, in the graph's order.
	twins    map[store.Digest][]*unit // For each key under way, the later nodes that have it too.
	fusions  map[*unit]string
	failures []Event
}

// An outcome is what a worker reports of one batch.
type outcome struct {
	batch   []*unit
	results []computed
	seconds float64
	err     error
	refused bool // The error is that a task would not fit in memory.
}

// schedule returns the tasks that failed. Its error is a fault of the run itself.
func (r *runner) schedule(roots []*unit) (failures []Event, err error) {
	s := &scheduler{runner: r, wave: roots, twins: make(map[store.Digest][]*unit), fusions: make(map[*unit]string)}
	outcomes := make(chan outcome)
	for running := 0; ; running-- {
		if err == nil {
			err = s.admit()
		}
		for ; err == nil && r.ctx.Err() == nil && len(s.queue) > 0 && running < r.Executor.Width(); running++ {
			batch := s.nextBatch()
			go func() { outcomes <- r.computeWithinBudget(batch) }()
		}
		if running == 0 {
			slices.SortFunc(s.failures, func(a, b Event) int { return a.Node.index - b.Node.index })
			return s.failures, err
		}
		o := <-outcomes
		if err == nil && isFault(o.err) {
			err = o.err
			r.abort()
		}
		if s.record(o); o.refused && !r.graph.PartsStandAlone {
			r.abort()
		}
	}
}

// admit follows cached tasks as far as they go, and queues the others.
func (s *scheduler) admit() error {
	for len(s.wave) > 0 {
		wave := s.wave
		s.wave = nil
		if err := s.resolve(wave); err != nil {
			return err
		}
		for _, u := range wave {
			// A key under way may be stored already, with its outcome still to come.
			if twins, underWay := s.twins[u.key]; underWay {
				u.stored, u.reason = nil, ""
				s.twins[u.key] = append(twins, u)
			} else if u.stored != nil {
				s.finish(u, nil)
			} else {
				s.enqueue(u)
			}
		}
	}
	return nil
}

func (s *scheduler) enqueue(u *unit) {
	s.twins[u.key] = nil
	if fuser, ok := u.spec.(task.Fuser); ok {
		s.fusions[u] = fmt.Sprint(u.manifest.Spec, u.manifest.Inputs, fuser.FuseKey())
	}
	at, _ := slices.BinarySearchFunc(s.queue, u, func(a, b *unit) int { return a.node.index - b.node.index })
	s.queue = slices.Insert(s.queue, at, u)
}

// nextBatch takes the first unit of the queue, and all that fuse with it.
func (s *scheduler) nextBatch() []*unit {
	batch := []*unit{s.queue[0]}
	s.queue = s.queue[1:]
	if fusion, ok := s.fusions[batch[0]]; ok {
		s.queue = slices.DeleteFunc(s.queue, func(u *unit) bool {
			fuses := s.fusions[u] == fusion
			if fuses {
				batch = append(batch, u)
			}
			return fuses
		})
	}
	return batch
}

func (s *scheduler) record(o outcome) {
	for i, leader := range o.batch {
		leader.seconds = o.seconds / float64(len(o.batch))
		for _, u := range append([]*unit{leader}, s.twins[leader.key]...) {
			if i < len(o.results) {
				u.stored = o.results[i].stored
				s.finish(u, o.results[i].values)
			} else if s.ctx.Err() == nil {
				s.fail(u, o.err)
			}
		}
		delete(s.twins, leader.key)
	}
}

// finish passes a done unit's outputs on. fresh holds them if it has just run.
func (s *scheduler) finish(u *unit, fresh map[string]any) {
	s.holdOutputs(u, fresh)
	s.releaseInputs(u)
	s.wave = u.unblock(s.wave)
	if s.Observer != nil {
		s.Observer.Finished(Event{Node: u.node, Reason: u.reason, Seconds: u.seconds, Notes: u.stored.Notes})
	}
}

func (s *scheduler) fail(u *unit, err error) {
	s.releaseInputs(u)
	event := Event{Node: u.node, Reason: u.reason, Seconds: u.seconds, Err: err}
	s.failures = append(s.failures, event)
	if s.Observer != nil {
		s.Observer.Finished(event)
	}
}
