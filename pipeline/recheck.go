package pipeline

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"whichnorm/internal/cache/store"
)

// Recheck says which tasks of a run to compute again.
type Recheck struct {
	Tasks    []store.RunTask // All of the run's.
	PerStage int
	Seed     uint64
	Skip     string       // A stage to leave out.
	Scratch  *store.Store // Takes the new results.
}

// Rechecked is the outcome of a Recheck.
type Rechecked struct {
	Computed int
	// Unmatched counts the run's tasks that the graph does not lead to, because code,
	// parameters or inputs have changed since.
	Unmatched int
	Problems  []store.Problem
}

// Run computes a sample of tasks from their stored inputs, each alone, and compares
// their outputs and rows with those in options.Store, which it only reads.
func (c Recheck) Run(ctx context.Context, graph *Graph, options Options) (done Rechecked, err error) {
	resolver, err := followCached(graph, options)
	if err != nil {
		return done, err
	}
	r := newRunner(ctx, resolver, 0)
	defer r.abort()
	r.original, r.Store = r.Store, c.Scratch
	var sample []*unit
	sample, done.Unmatched = c.sample(r.units)
	tables, err := r.original.ResultTables()
	if err != nil {
		return done, err
	}
	for _, u := range sample {
		again := r.computeWithinBudget([]*unit{u})
		if again.err != nil {
			return done, fmt.Errorf("computing %s again: %w", u.node, again.err)
		}
		differences, err := r.differences(u.stored, again.results[0].stored, tables)
		if err != nil {
			return done, err
		}
		if done.Computed++; len(differences) > 1 {
			differences[0] += fmt.Sprintf(" (and %d more)", len(differences)-1)
		}
		if len(differences) > 0 {
			done.Problems = append(done.Problems, store.Problem{Subject: u.node.String(), Text: differences[0]})
		}
	}
	return done, nil
}

func (c Recheck) sample(units []*unit) (sample []*unit, unmatched int) {
	wanted := make(map[store.Digest]bool)
	for _, t := range c.Tasks {
		wanted[t.Key] = true
	}
	taken := make(map[string]int)
	for _, i := range rand.New(rand.NewPCG(c.Seed, 0)).Perm(len(units)) {
		if u := units[i]; u.stored != nil && wanted[u.key] {
			delete(wanted, u.key)
			if stage := u.node.Stage(); stage != c.Skip && taken[stage] < c.PerStage {
				taken[stage]++
				sample = append(sample, u)
			}
		}
	}
	slices.SortFunc(sample, func(a, b *unit) int { return a.node.index - b.node.index })
	return sample, len(wanted)
}

func (r *runner) differences(stored, fresh *store.Task, tables []store.ResultTable) (texts []string, err error) {
	before, err := r.original.ResultsOf(stored.ID, tables)
	if err != nil {
		return nil, err
	}
	after, err := r.Store.ResultsOf(fresh.ID, tables)
	for _, change := range store.CompareResults(before, after) {
		text := fmt.Sprintf("%s is stored as %v but comes out as %v", change.Column, change.Before, change.After)
		if change.Kind != store.Moved {
			text = "a row is " + string(change.Kind) + " when computed again"
		}
		texts = append(texts, fmt.Sprintf("%s [%s]: %s", change.Table, change.Row, text))
	}
	for _, port := range slices.Sorted(maps.Keys(fresh.Outputs)) {
		if fresh.Outputs[port] != stored.Outputs[port] {
			texts = append(texts, fmt.Sprintf("its output %q comes out differently", port))
		}
	}
	return texts, err
}
