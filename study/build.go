package study

import (
	"cmp"
	"fmt"

	"whichnorm/internal/ingest/intake"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
)

// Options holds what a command line adds to a study, or replaces in it.
type Options struct {
	Grid   Grid
	Skip   []string // Data sets to leave out.
	Mirror string
	Seed   uint64
}

// Builder adds tasks to a graph, for a study's sections or for a command. It adds
// a task that two analyses ask for once.
type Builder struct {
	Options
	Graph *pipeline.Graph
	added map[nodeName]*pipeline.Node
	// compared is the grid of the study's [knn], if it has one. Every section is
	// planned before any step runs, so any step may read it.
	compared Grid
}

type nodeName struct {
	stage  string
	labels pipeline.Labels
}

// NewBuilder starts an empty graph.
func NewBuilder(options Options) *Builder {
	return &Builder{Options: options, Graph: new(pipeline.Graph), added: make(map[nodeName]*pipeline.Node)}
}

// Share adds a spec, unless the same spec was shared under these labels before.
func (b *Builder) Share(spec task.Spec, labels pipeline.Labels) *pipeline.Node {
	name := nodeName{spec.Stage(), labels}
	if node := b.added[name]; node != nil && pipeline.SameWork(node.Spec(), spec) {
		return node
	}
	b.added[name] = b.Graph.Add(spec, labels)
	return b.added[name]
}

// Build returns the study's graph. Nothing is downloaded or computed.
func (s *Study) Build(options Options) (*pipeline.Graph, error) {
	entries, err := Entries(s.Datasets, options.Skip)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	files, err := s.files(entries, options.Skip)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	b := NewBuilder(options)
	b.Graph.PartsStandAlone = true
	need, taken := intake.LabelOptional, gridLists(0)
	plans := make([]Steps, len(s.sections))
	for i, section := range s.sections {
		if plans[i], err = section.Plan(b); err != nil {
			return nil, fmt.Errorf("%s: [%s]: %w", s.File, section.key, err)
		}
		if plans[i].EachSet != nil && len(entries)+len(files) == 0 {
			return nil, fmt.Errorf("%s: [%s] has no data set to work on; name one in datasets, add a [[file]], or skip fewer", s.File, section.key)
		}
		if plans[i].NeedsLabel {
			need = intake.LabelRequired
		}
		taken |= plans[i].Takes
	}
	if err := options.Grid.checkUsed(taken); err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	analyse := func(set *Set) {
		for _, plan := range plans {
			if plan.EachSet != nil {
				plan.EachSet(set)
			}
		}
	}
	for _, entry := range entries {
		analyse(b.Fetch(entry))
	}
	for _, file := range files {
		analyse(b.loadForStudy(file, need, s.filling(plans)))
	}
	for _, plan := range plans {
		if plan.Finally != nil {
			plan.Finally()
		}
	}
	return b.Graph, nil
}

// filling says what the sections, with these plans, put in place of a file's missing numbers.
func (s *Study) filling(plans []Steps) intake.Filling {
	if len(plans) == 1 {
		return cmp.Or(plans[0].Filling, intake.ColumnMedian)
	}
	filling := intake.ColumnMedian
	for i, plan := range plans {
		if plan.Filling != "" {
			filling += intake.Filling(fmt.Sprintf(" (in [%s], %s)", s.sections[i].key, plan.Filling))
		}
	}
	return filling
}
