package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

// A unit is a node or a subtask on its way through one run.
type unit struct {
	spec     task.Spec
	node     *Node // Nil for a subtask.
	inputs   []task.NamedSource
	manifest Manifest
	encoded  []byte // The manifest's JSON.
	key      store.Digest
	stored   *store.Task // Nil until it is done.

	consumers []*unit  // Once for each input of theirs that this feeds.
	portsRead []string // The port of each of those inputs.
	unmet     int      // Inputs whose producers are not done.
	reason    string   // Why it runs; empty if it is cached.
	seconds   float64
}

// Spec makes a finished subtask a task.Producer.
func (u *unit) Spec() task.Spec { return u.spec }

// resolver finds the keys of a graph's nodes, and which of them are cached. A
// key needs the outputs upstream, so it works in waves.
type resolver struct {
	Options
	graph    *Graph
	units    []*unit // By node index.
	previous map[store.TaskName]string
}

// newResolver also returns the first wave.
func newResolver(graph *Graph, options Options) (r *resolver, roots []*unit) {
	r = &resolver{Options: options, graph: graph, units: make([]*unit, len(graph.nodes))}
	for i, node := range graph.nodes {
		u := &unit{spec: node.spec, node: node, inputs: node.inputs}
		r.units[i] = u
		for _, input := range node.inputs {
			if producer := r.producer(input.Source); producer != nil {
				producer.consumers = append(producer.consumers, u)
				producer.portsRead = append(producer.portsRead, input.Source.Port)
				u.unmet++
			}
		}
		if u.unmet == 0 {
			roots = append(roots, u)
		}
	}
	return r, roots
}

// producer returns nil for a literal.
func (r *resolver) producer(source *task.Source) *unit {
	switch producer := source.Producer.(type) {
	case *Node:
		return r.units[producer.index]
	case *unit:
		return producer
	}
	return nil
}

// blob identifies an input whose producer is done.
func (r *resolver) blob(source *task.Source) (store.Blob, error) {
	producer := r.producer(source)
	if producer == nil {
		if hashed := r.graph.literals[source]; hashed != nil {
			return hashed()
		}
		return hashInBackground(source.Literal)()
	}
	if producer.stored != nil {
		if blob, ok := producer.stored.Outputs[source.Port]; ok {
			return blob, nil
		}
	}
	return store.Blob{}, fmt.Errorf("%s, output %q: %w", producer.spec.Stage(), source.Port, task.ErrNoOutput)
}

// InputDigest identifies all of a graph's literals, such as its users' files, together.
func (g *Graph) InputDigest() (store.Digest, error) {
	var digests []store.Digest
	for _, hashed := range g.literals {
		blob, err := hashed()
		if err != nil {
			return "", err
		}
		digests = append(digests, blob.Digest)
	}
	slices.Sort(digests)
	return store.Sum(fmt.Append(nil, slices.Compact(digests))), nil
}

func (r *resolver) setKey(u *unit) (err error) {
	digests := make(map[string]store.Digest, len(u.inputs))
	for _, input := range u.inputs {
		blob, err := r.blob(input.Source)
		if err != nil {
			return err
		}
		digests[input.Name] = blob.Digest
	}
	if u.manifest, err = newManifest(u.spec, digests, r.CodeHash); err != nil {
		return err
	}
	u.encoded, err = json.Marshal(u.manifest)
	u.key = store.Sum(u.encoded)
	return err
}

// resolve keys a wave of units, and gives each its stored task or a reason to run.
func (r *resolver) resolve(wave []*unit) error {
	keys := make([]store.Digest, len(wave))
	for i, u := range wave {
		if err := r.setKey(u); err != nil {
			return err
		}
		keys[i] = u.key
	}
	var found map[store.Digest]*store.Task
	var err error
	if r.Store != nil {
		found, err = r.Store.Lookup(keys)
	}
	for _, u := range wave {
		switch stored := found[u.key]; {
		case err != nil:
		case stored != nil && stored.Lost:
			u.reason = reasonLost
		case stored != nil:
			u.stored = stored
		case u.node != nil:
			u.reason, err = r.explain(u)
		}
	}
	return err
}

// explain compares a node with its namesake in the study's previous run.
func (r *resolver) explain(u *unit) (reason string, err error) {
	if r.previous == nil && r.Store != nil {
		if r.previous, err = r.Store.PreviousManifests(r.Study); err != nil {
			return "", err
		}
	}
	encoded, ok := r.previous[u.node.name]
	if !ok {
		return reasonNew, nil
	}
	var before Manifest
	err = json.Unmarshal([]byte(encoded), &before)
	return cmp.Or(u.manifest.Changes(before), reasonLost), err
}

// unblock appends the consumers that waited only for u, which is done.
func (u *unit) unblock(wave []*unit) []*unit {
	for _, consumer := range u.consumers {
		if consumer.unmet--; consumer.unmet == 0 {
			wave = append(wave, consumer)
		}
	}
	return wave
}
