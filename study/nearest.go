package study

import (
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/stages/neighbors"
	"whichnorm/stages/preprocess"
)

// Nearest is a search whose lists a command reads after the run.
type Nearest struct {
	Lists task.Input[*knn.Lists]
	neighbors.Inputs
}

// Nearest adds a search for the k nearest known rows of each new row, scaled as the
// known rows are. If queries is nil, the known rows are the queries.
func (b *Builder) Nearest(known, queries *Loaded, scaling scale.Method, distance metric.Distance, k int) Nearest {
	scaled := b.Scale(known.Set, scaling)
	inputs := neighbors.Inputs{Rows: scaled.Matrix, Groups: known.Groups}
	if queries != nil {
		scaled.Set, inputs = queries.Set, neighbors.Inputs{Rows: scaled.Matrix, Queries: queries.Features}
		if scaling != scale.None {
			spec := preprocess.Spec{Features: queries.Features, Training: known.Features, Widths: known.widthsFor(scaling), Scaling: scaling}
			inputs.Queries = preprocess.Matrix.Of(b.Share(spec, scaled.NodeLabels()))
		}
	}
	spec := neighbors.Spec{Inputs: inputs, Distance: distance, Depth: neighbors.DepthFor(k)}
	return Nearest{neighbors.Lists.Of(b.Share(spec, scaled.NodeLabels().WithDetail(distance.String())).Keep()), inputs}
}

// Problem returns the rows that were searched.
func (n Nearest) Problem(run task.Loader) (knn.Problem, error) {
	in := task.NewReader(run)
	problem := knn.Problem{Rows: n.Rows.Read(in), Queries: n.Queries.Read(in)}
	return problem, in.Err
}
