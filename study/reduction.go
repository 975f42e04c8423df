package study

import (
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/lp"
	"whichnorm/internal/reduce"
	"whichnorm/internal/reduce/simulate"
	"whichnorm/internal/scale"
	"whichnorm/pipeline"
	"whichnorm/stages/dissimilarity"
	"whichnorm/stages/modeldim"
	reducestage "whichnorm/stages/reduce"
)

func init() {
	register[reductionSection]("reduction")
	register[mstarSection]("mstar")
	register[polynomialSection]("polynomial")
}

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
	node := b.Share(dissimilarity.Spec{
		Bytes: source.Bytes, Layout: source.Layout, Path: source.Path, Label: file.Label.text, Group: file.Group.text, Drop: columnSet(file.Drop),
	}, set.NodeLabels())
	set.Features, set.Names, set.Labels = dissimilarity.Matrix.Of(node), dissimilarity.Names.Of(node), dissimilarity.Labels.Of(node)
	return &Loaded{Set: set, File: file, Node: node, Rows: dissimilarity.Rows.Of(node)}, nil
}

// reductionSection reduces every data set by each method.
type reductionSection struct {
	Methods    []reduce.Options `toml:"methods"`
	FirstClass bool             `toml:"first_class"`
	P          []Exponent       `toml:"p"`
	Named      []lp.Distance    `toml:"distance"`
	Scalings   []scale.Method   `toml:"scaling"`
}

func (s reductionSection) Plan(b *Builder) (Steps, error) {
	grid := b.Grid.Over(Grid{P: s.P, Named: s.Named, Scalings: s.Scalings}).Over(Grid{Named: []lp.Distance{lp.Norm(2)}, Scalings: []scale.Method{scale.ZScore}})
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

// mstarSection tries the dimension estimate m* under both noise models.
type mstarSection struct {
	Points     int     `toml:"points"`
	Space      int     `toml:"space"`
	Dimensions []int   `toml:"dimensions"`
	Noise      float64 `toml:"noise"`
	Draws      int     `toml:"draws"`
}

func (s mstarSection) Plan(b *Builder) (Steps, error) {
	switch {
	case s.Space < 3 || s.Space > 100 || s.Points <= s.Space || s.Points > 5000:
		return Steps{}, errors.New("give a space of 3 to 100 dimensions, and more points than that, up to 5000")
	case len(s.Dimensions) == 0 || slices.Min(s.Dimensions) < 1 || slices.Max(s.Dimensions) >= s.Space:
		return Steps{}, fmt.Errorf("give dimensions from 1 to %d", s.Space-1)
	case !(s.Noise >= 0 && s.Noise <= 100) || s.Draws < 1 || s.Draws > 10_000:
		return Steps{}, errors.New("give a noise from 0 to 100, and draws from 1 to 10000")
	}
	return Steps{Finally: func() {
		for model := 1; model <= 2; model++ {
			for _, dimension := range s.Dimensions {
				cloud := simulate.Cloud{Model: model, Points: s.Points, Dimension: dimension, Space: s.Space, Noise: s.Noise}
				b.Share(modeldim.Bend{Cloud: cloud, Draws: s.Draws, Seed: b.Seed}, pipeline.Labels{Variant: fmt.Sprintf("model%d-m%d", model, dimension)})
			}
		}
	}}, nil
}

// polynomialSection tries the estimates of a polynomial's degree.
type polynomialSection struct {
	Points []int `toml:"points"`
	Draws  int   `toml:"draws"`
}

func (s polynomialSection) Plan(b *Builder) (Steps, error) {
	const most = 1_000_000
	if len(s.Points) == 0 || slices.Min(s.Points) < 10 || slices.Max(s.Points) > most || s.Draws < 1 || s.Draws > most {
		return Steps{}, fmt.Errorf("give a list of points, each from 10 to %d, and draws from 1 to %[1]d", most)
	}
	return Steps{Finally: func() {
		for _, points := range s.Points {
			b.Share(modeldim.Degree{Points: points, Draws: s.Draws, Seed: b.Seed}, pipeline.Labels{Variant: fmt.Sprintf("n%d", points)})
		}
	}}, nil
}
