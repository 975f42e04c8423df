package pipeline

// State is what a run would do with a node.
type State string

// The states of a node.
const (
	Cached  State = "cached"
	ToRun   State = "to run"
	Waiting State = "waiting" // Its key depends on an output that is not known yet.
)

// NodeStatus is a node's state, with why it would run or what it waits on.
type NodeStatus struct {
	Node   *Node
	State  State
	Reason string
}

// followCached resolves every node that the cache alone leads to.
func followCached(graph *Graph, options Options) (*resolver, error) {
	r, wave := newResolver(graph, options)
	for len(wave) > 0 {
		if err := r.resolve(wave); err != nil {
			return nil, err
		}
		var next []*unit
		for _, u := range wave {
			if u.stored != nil {
				next = u.unblock(next)
			}
		}
		wave = next
	}
	return r, nil
}

// Status says what Run would do, and computes nothing. The store may be nil. It
// cannot see damage that only reading a blob would show.
func Status(graph *Graph, options Options) ([]NodeStatus, error) {
	r, err := followCached(graph, options)
	if err != nil {
		return nil, err
	}
	statuses := make([]NodeStatus, len(r.units))
	for i, u := range r.units {
		statuses[i] = NodeStatus{Node: u.node, State: Cached}
		if u.reason != "" {
			statuses[i].State, statuses[i].Reason = ToRun, u.reason
		}
		for _, input := range u.inputs {
			if producer := r.producer(input.Source); producer != nil && producer.stored == nil {
				statuses[i].State, statuses[i].Reason = Waiting, "needs "+producer.node.String()
				break
			}
		}
	}
	return statuses, nil
}
