package study

import (
	"cmp"
	"slices"
	"strings"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/eval/score"
	plain "whichnorm/internal/eval/verdict"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline"
	"whichnorm/stages/bootstrap"
	"whichnorm/stages/narrow"
	"whichnorm/stages/predict"
	scorestage "whichnorm/stages/score"
	"whichnorm/stages/verdict"
)

// CompareGrid returns the settings that compare tries by default.
func CompareGrid() Grid {
	defaults := compare.Defaults()
	grid := Grid{Named: defaults.Distances, Scalings: defaults.Scalings, Ties: []TieRule{{knn.Shared}}, trimK: true}
	for _, k := range defaults.Ks {
		grid.K = append(grid.K, K(k))
	}
	return grid
}

// Checked returns the set with a check ahead of its searches, so that a k that is
// too large, or a single class, is refused at once. Use only the result from then on.
func (b *Builder) Checked(set *Set, grid Grid) *Set {
	check := verdict.Check{Labels: set.Labels, Groups: set.Groups, K: slices.Max(grid.Ks())}
	if grid.trimK {
		check.K = 1
	}
	checked := *set
	checked.Groups = verdict.Checked.Of(b.Share(check, set.NodeLabels()))
	return &checked
}

// Judge adds Compare's tasks, and the one that ranks their settings and tests the
// best against the plain default. That task has the ports of package verdict. Of
// two tie rules it judges the shared one, under which no row votes for itself.
// Given reductions, it ranks the settings after them all; the default has none.
func (b *Builder) Judge(set *Set, grid Grid, measure score.Measure, reductions []Reduction) *pipeline.Node {
	usual := plain.Default(knn.MaxDepth)
	scaled := b.Scale(set, usual.Scaling)
	spec := verdict.Spec{
		DefaultMatrix: scaled.Matrix, Labels: set.Labels, Groups: set.Groups, Units: bootstrap.Units.Of(b.Order(set)),
		Measure: measure, Ties: knn.Published, Seed: b.Seed,
	}
	if slices.Contains(grid.TieRules(), knn.Shared) {
		spec.Ties = knn.Shared
	}
	if len(reductions) == 0 {
		reductions = []Reduction{{}}
	}
	var names []string
	for _, reduction := range sortedReductions(reductions) {
		name := reduction.String()
		names = append(names, name)
		for _, scored := range b.Compare(set, grid, reduction) {
			spec.Tried = append(spec.Tried, verdict.Search{
				Scaling: scored.Scaling, Reduction: name, Distance: scored.Distance, Lists: scored.Lists, Results: scorestage.Results.Of(scored.Score),
			})
		}
	}
	// The default shares the grid's search, which may be deeper, where the grid has it.
	k := usual.K
	if slices.Contains(grid.Scalings, usual.Scaling) && slices.Contains(grid.Distances(), usual.Distance) {
		k = slices.Max(grid.Ks())
	}
	spec.DefaultLists = b.Search(scaled, usual.Distance, k)
	// Sorted, so that reordering a list reruns nothing.
	slices.SortStableFunc(spec.Tried, func(a, b verdict.Search) int {
		return cmp.Or(cmp.Compare(a.Scaling, b.Scaling), cmp.Compare(a.Distance.String(), b.Distance.String()))
	})
	labels := set.NodeLabels()
	labels.Variant = strings.Join(names, ",")
	return b.Share(spec, labels)
}

// Refit adds the task that fits the reduction which Judge chose to all rows, and
// applies it to any fresh ones. It has the ports of narrow.Final.
func (b *Builder) Refit(set *Set, judged *pipeline.Node, fresh *Loaded) *pipeline.Node {
	spec := narrow.Final{Setting: verdict.Chosen.Of(judged), Features: set.Features, Names: set.Names, Labels: set.Labels}
	if fresh != nil {
		spec.NewRows = fresh.Features
	}
	return b.Share(spec, set.NodeLabels())
}

// Predict adds the task that labels new rows with the setting that Judge chose for
// a set. refitted is nil unless Judge had reductions. It has the port of package predict.
func (b *Builder) Predict(set *Set, judged, refitted *pipeline.Node, fresh *Set) *pipeline.Node {
	spec := predict.Spec{Setting: verdict.Chosen.Of(judged), Rows: set.Features, Labels: set.Labels, NewRows: fresh.Features, NewLabels: fresh.Labels}
	if refitted != nil {
		spec.Rows, spec.NewRows = narrow.Matrix.Of(refitted), narrow.NewRows.Of(refitted)
	}
	return b.Share(spec, fresh.NodeLabels())
}
