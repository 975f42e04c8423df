package study

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/stages/narrow"
)

// A Reduction comes between a scaling and the search. The zero value is none.
type Reduction struct{ reduce.Options }

// CheckReductions refuses those that cannot come before a grid's searches.
func CheckReductions(reductions []Reduction, grid Grid) error {
	distances := grid.Distances()
	refusing := slices.IndexFunc(distances, metric.Distance.NonNegative)
	for _, r := range reductions {
		_, isMap := r.Method.Scaling()
		switch {
		case r.Method == reduce.Degree:
			return fmt.Errorf("%s adds powers of columns for a regression, and is no reduction for neighbours; use forward or pca", r)
		case (isMap || r.Method == reduce.PCA || r.Method == reduce.Factors) && refusing >= 0:
			return fmt.Errorf("%s gives negative values, which the %v distance does not take; leave that distance out, or use a method that keeps columns, such as forward", r, distances[refusing])
		}
	}
	return nil
}

func sortedReductions(reductions []Reduction) []Reduction {
	return slices.SortedFunc(slices.Values(distinct(reductions)), func(a, b Reduction) int {
		return cmp.Or(cmp.Compare(a.Method, b.Method), cmp.Compare(a.Dims, b.Dims))
	})
}

// narrow adds the tasks that scale and reduce a set. They give one matrix or, where
// the method reads the labels, one for each fold, and each row's fold.
func (b *Builder) narrow(set *Set, scaling scale.Method, r Reduction) (matrices []Scaled, foldOf task.Input[[]uint8]) {
	if r == (Reduction{}) {
		return []Scaled{b.Scale(set, scaling)}, foldOf
	}
	variant := *set
	variant.Variant = r.String()
	if !r.Method.ReadsLabels() {
		scaled := Scaled{Set: &variant, Scaling: scaling}
		scaled.Matrix = narrow.Matrix.Of(b.Share(narrow.Spec{Matrix: b.Scale(set, scaling).Matrix, Options: r.Options}, scaled.NodeLabels()))
		return []Scaled{scaled}, foldOf
	}
	// These methods keep columns whatever their scale, so one fit serves every scaling.
	node := b.Share(narrow.Folds{Features: set.Features, Labels: set.Labels, Groups: set.Groups, Options: r.Options, Seed: b.Seed}, variant.NodeLabels())
	for fold := range split.Folds {
		matrices = append(matrices, b.scale(Scaled{&variant, scaling, narrow.Fold(fold).Of(node), "fold" + strconv.Itoa(fold+1)}))
	}
	return matrices, narrow.FoldOf.Of(node)
}
