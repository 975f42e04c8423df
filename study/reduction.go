package study

import (
	"errors"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/stages/load"
	reducestage "whichnorm/stages/reduce"
)

func init() { register[reductionSection]("reduction") }

// Reduce adds the reduction of all rows of a set. It fills in the spec's data.
func (b *Builder) Reduce(set *Set, spec reducestage.Spec) *pipeline.Node {
	spec.Features, spec.Names, spec.Labels = set.Features, set.Names, set.Labels
	labels := set.NodeLabels()
	labels.Scaling, labels.Variant = string(spec.Scaling), spec.Options.String()
	if spec.Distance != nil {
		labels = labels.WithDetail(spec.Distance.String())
	}
	return b.Share(spec, labels)
}

// LoadDissimilarities adds the task that reads a file as a square matrix. Of the
// result, only the Set, File, Node and Rows are given.
func (b *Builder) LoadDissimilarities(file File) (*Loaded, error) {
	source, err := file.source()
	if err != nil {
		return nil, err
	}
	set := &Set{Name: file.DatasetName()}
	columns := intake.SquareColumns{Label: file.Label.text, Group: file.Group.text, Drop: columnSet(file.Drop)}
	node := b.Share(load.Square{File: source, Columns: columns}, set.NodeLabels())
	set.Features, set.Names, set.Labels = load.Features.Of(node), load.Names.Of(node), load.Labels.Of(node)
	return &Loaded{Set: set, File: file, Node: node, Rows: load.Rows.Of(node)}, nil
}

// reductionSection reduces every data set by each method.
type reductionSection struct {
	Methods    []reduce.Options  `toml:"methods"`
	FirstClass bool              `toml:"first_class"`
	P          []Exponent        `toml:"p"`
	Named      []metric.Distance `toml:"distance"`
	Scalings   []scale.Method    `toml:"scaling"`
}

func (s reductionSection) Plan(b *Builder) (Steps, error) {
	grid := b.Grid.Over(Grid{P: s.P, Named: s.Named, Scalings: s.Scalings}).Over(Grid{Named: []metric.Distance{metric.Norm(2)}, Scalings: []scale.Method{scale.ZScore}})
	if len(s.Methods) == 0 || len(grid.Distances()) == 0 || len(grid.Scalings) == 0 {
		return Steps{}, errors.New(`there is nothing to reduce by; give methods such as ["pca", "forward:3"], and leave no list empty`)
	}
	needsLabel, takes := false, scalingList
	for _, options := range s.Methods {
		needsLabel = needsLabel || options.Method.ReadsLabels()
		if _, isMDS := options.Method.Scaling(); isMDS {
			takes |= distanceList
		}
	}
	return Steps{NeedsLabel: needsLabel, Takes: takes, EachSet: func(set *Set) {
		for _, scaling := range grid.Scalings {
			for _, options := range s.Methods {
				spec := reducestage.Spec{Options: options, Scaling: scaling, FirstClass: s.FirstClass}
				if _, isMDS := options.Method.Scaling(); !isMDS {
					b.Reduce(set, spec)
					continue
				}
				for _, distance := range grid.Distances() {
					spec.Distance = &distance
					b.Reduce(set, spec)
				}
			}
		}
	}}, nil
}
