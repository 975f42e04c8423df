package study

import (
	"slices"
	"strconv"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/bootstrap"
	"whichnorm/stages/neighbors"
	"whichnorm/stages/preprocess"
	"whichnorm/stages/score"
)

// Scaled is a data set under one scaling.
type Scaled struct {
	Set     *Set
	Scaling scale.Method
	Matrix  task.Input[*matrix.Dense]
	fold    string // Names the fold for which its columns were picked, if any.
}

// NodeLabels returns the labels that every task on the scaled set starts from.
func (s Scaled) NodeLabels() pipeline.Labels {
	labels := s.Set.NodeLabels()
	labels.Scaling, labels.Detail = string(s.Scaling), s.fold
	return labels
}

// Scale adds the preprocess task, which scale.None does not need.
func (b *Builder) Scale(set *Set, scaling scale.Method) Scaled {
	return b.scale(Scaled{Set: set, Scaling: scaling, Matrix: set.Features})
}

func (b *Builder) scale(s Scaled) Scaled {
	if s.Scaling != scale.None {
		s.Matrix = preprocess.Matrix.Of(b.Share(preprocess.Spec{Features: s.Matrix, Scaling: s.Scaling}, s.NodeLabels()))
	}
	return s
}

// Search adds a leave-one-out search for at least k neighbours.
func (b *Builder) Search(scaled Scaled, distance metric.Distance, k int) task.Input[*knn.Lists] {
	spec := neighbors.Spec{Inputs: neighbors.Inputs{Rows: scaled.Matrix, Groups: scaled.Set.Groups}, Distance: distance, Depth: neighbors.DepthFor(k), Interim: true}
	labels := scaled.NodeLabels().WithDetail(distance.String())
	if spec.Depth > neighbors.DepthFor(1) {
		labels = labels.WithDetail("k" + strconv.Itoa(k))
	}
	return neighbors.Lists.Of(b.Share(spec, labels))
}

// Scored is the tasks of one scaling and distance.
type Scored struct {
	Scaling  scale.Method
	Distance metric.Distance
	Lists    task.Input[*knn.Lists] // Where there are folds, each row's own.
	Score    *pipeline.Node         // Has the ports of package score.
}

// Compare adds preprocess, any reduction, neighbors, score and bootstrap for every
// setting of a grid with no empty list. Their rows appear in the view knn_scores.
func (b *Builder) Compare(set *Set, grid Grid, reduction Reduction) []Scored {
	ks, ties := grid.Ks(), grid.TieRules()
	var all []Scored
	for _, scaling := range distinct(grid.Scalings) {
		matrices, foldOf := b.narrow(set, scaling, reduction)
		for _, distance := range grid.Distances() {
			spec := score.Spec{FoldOf: foldOf, Labels: set.Labels, Groups: set.Groups, Ks: ks, TrimKs: grid.trimK, Ties: ties}
			for _, scaled := range matrices {
				spec.Searches = append(spec.Searches, score.Search{Lists: b.Search(scaled, distance, slices.Max(ks)), Matrix: scaled.Matrix})
			}
			labels := matrices[0].NodeLabels()
			labels.Detail = distance.String()
			node, lists := b.Share(spec, labels), spec.Searches[0].Lists
			if !foldOf.IsZero() {
				lists = score.Joined.Of(node)
			}
			b.Share(bootstrap.Spec{Results: score.Results.Of(node), Lists: lists, Labels: set.Labels, Units: bootstrap.Units.Of(b.Order(set)), Seed: b.Seed}, labels)
			all = append(all, Scored{scaling, distance, lists, node})
		}
	}
	return all
}

// Order adds the task that puts a set's rows in an order of their own, so that
// every setting meets the same resamples however the rows were sorted.
func (b *Builder) Order(set *Set) *pipeline.Node {
	return b.Share(bootstrap.Order{Features: set.Features, Labels: set.Labels, Groups: set.Groups}, set.NodeLabels())
}
