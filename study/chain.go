package study

import (
	"strconv"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/neighbors"
	"whichnorm/stages/preprocess"
)

// Scaled is a data set under one scaling.
type Scaled struct {
	Set     *Set
	Scaling scale.Method
	Matrix  task.Input[*matrix.Dense]
}

// NodeLabels returns the labels that every task on the scaled set starts from.
func (s Scaled) NodeLabels() pipeline.Labels {
	labels := s.Set.NodeLabels()
	labels.Scaling = string(s.Scaling)
	return labels
}

// Scale adds the preprocess task, which scale.None does not need.
func (b *Builder) Scale(set *Set, scaling scale.Method) Scaled {
	s := Scaled{Set: set, Scaling: scaling, Matrix: set.Features}
	if scaling != scale.None {
		spec := preprocess.Spec{Features: s.Matrix, Widths: set.widthsFor(scaling), Scaling: scaling, Interim: set.arranged()}
		s.Matrix = preprocess.Matrix.Of(b.Share(spec, set.taskLabels(s.NodeLabels())))
	}
	return s
}

// Search adds a leave-one-out search for at least k neighbours.
func (b *Builder) Search(scaled Scaled, distance metric.Distance, k int) task.Input[*knn.Lists] {
	return b.search(scaled, neighbors.Spec{Distance: distance}, k)
}

// search completes a spec, and adds it.
func (b *Builder) search(scaled Scaled, spec neighbors.Spec, k int) task.Input[*knn.Lists] {
	spec.Rows, spec.Groups, spec.Depth, spec.Interim = scaled.Matrix, scaled.Set.Groups, neighbors.DepthFor(k), true
	labels := scaled.Set.taskLabels(scaled.NodeLabels()).WithDetail(spec.Distance.String())
	if spec.Depth > neighbors.DepthFor(1) {
		labels = labels.WithDetail("k" + strconv.Itoa(k))
	}
	return neighbors.Lists.Of(b.Share(spec, labels))
}
