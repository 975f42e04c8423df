package study

import (
	"cmp"
	"slices"
	"strings"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	stage "whichnorm/stages/compare"
	"whichnorm/stages/narrow"
	"whichnorm/stages/neighbors"
)

// A Contest is the tasks that score a plan on a set. Their rows appear in the view
// knn_scores or regression_scores.
type Contest struct {
	b      *Builder
	set    *Set // Arranged, if the plan needs that.
	plan   compare.Plan
	units  task.Input[*dataset.Units]
	foldOf task.Input[[]uint8]
	screen *pipeline.Node // nil unless the plan drops hopeless searches.
	scored []scored       // Sorted, so that reordering a list reruns nothing.
}

type scored struct {
	stage.Tried
	summaries task.Input[score.Summaries]
}

// Checked returns the set with a check ahead of its searches, so that a k that is
// too large, or a single class, is refused at once. Use only the result from then on.
func (b *Builder) Checked(set *Set, plan compare.Plan) *Set {
	checked, spec := *set, stage.Check{Labels: set.Labels, Groups: set.Groups, K: plan.LargestK(), Distances: plan.Unscaled()}
	if spec.Distances != nil {
		spec.Features = set.Features
	}
	checked.Groups = stage.Groups.Of(b.Share(spec, set.NodeLabels()))
	return &checked
}

// Contest adds the tasks that scale, reduce, learn, search and score.
func (b *Builder) Contest(set *Set, plan compare.Plan) *Contest {
	labels := set.NodeLabels()
	if plan.Arranges() {
		arranged := *set
		arranged.Table = stage.Arranged(b.Share(stage.Arrange{Table: set.Table, Seed: plan.Seed}, labels))
		set = &arranged
	}
	c := &Contest{b: b, set: set, plan: plan, units: b.order(set, plan.Rows)}
	if plan.Learns() {
		c.foldOf = stage.FoldOf.Of(b.Share(stage.Deal{Table: set.Table, Seed: plan.Seed}, labels))
	}
	if plan.Wide {
		c.screen = b.Share(stage.Screen{Table: set.Table, FoldOf: c.foldOf, Plan: plan}, labels)
	}
	for _, search := range plan.Searches {
		c.scored = append(c.scored, c.score(search))
	}
	slices.SortFunc(c.scored, func(a, b scored) int {
		x, y := a.Search, b.Search
		return cmp.Or(cmp.Compare(x.Scaling, y.Scaling), cmp.Compare(x.Distance.String(), y.Distance.String()),
			cmp.Compare(x.Reduction.String(), y.Reduction.String()), cmp.Compare(x.Learner, y.Learner))
	})
	return c
}

func (b *Builder) order(set *Set, rows int) task.Input[*dataset.Units] {
	return stage.Units.Of(b.Share(stage.Order{Table: set.Table, Rows: rows}, set.NodeLabels()))
}

func (c *Contest) score(search compare.Search) scored {
	scaled := c.b.Scale(c.set, search.Scaling)
	spec := stage.Score{
		Table: stage.Table{Labels: c.set.Labels, Groups: c.set.Groups}, Units: c.units, Skipped: c.skipped(search.Space),
		Distance: search.Distance, Learner: search.Learner, Job: c.plan.JobOf(search), LargestK: c.plan.LargestK(),
	}
	variant := *c.set
	variant.Variant = cmp.Or(search.Reduction.String(), variant.Variant)
	scaled.Set = &variant
	labels := scaled.NodeLabels()
	switch {
	case search.Learner != learn.None:
		table := c.set.Table
		table.Features, labels = scaled.Matrix, labels.WithDetail(search.Learner.String())
		spec.Folds = stage.Folds.Of(c.b.Share(stage.Learn{Table: table, FoldOf: c.foldOf, Learner: search.Learner, Skipped: spec.Skipped}, labels))
	case search.ReadsLabels(): // These methods keep columns whatever their scale, so one fit serves every scaling.
		spec.Folds = stage.Folds.Of(c.b.Share(stage.Pick{Table: c.set.Table, Options: search.Reduction, Seed: c.plan.Seed}, variant.NodeLabels()))
	default:
		if search.Reduction != (reduce.Options{}) {
			scaled.Matrix = narrow.Matrix.Of(c.b.Share(narrow.Spec{Matrix: scaled.Matrix, Options: search.Reduction}, labels))
		}
		spec.Lists = c.search(scaled, search, c.plan.Depth())
	}
	spec.Features = scaled.Matrix
	node := c.b.Share(spec, labels.WithDetail(search.Distance.String()))
	return scored{stage.Tried{Search: search, Results: stage.Results.Of(node), Folds: spec.Folds}, stage.Summaries.Of(node)}
}

func (c *Contest) skipped(space compare.Space) (skipped task.Input[[]metric.Distance]) {
	if c.screen == nil {
		return skipped
	}
	return stage.Skipped(space).Of(c.screen)
}

func (c *Contest) search(scaled Scaled, search compare.Search, depth int) task.Input[*knn.Lists] {
	spec := neighbors.Spec{Distance: search.Distance, Skipped: c.skipped(search.Space)}
	if c.plan.Rows < compare.AllRows {
		spec.Leading = c.plan.Rows
	}
	return c.b.search(scaled, spec, depth)
}

// Judged is a contest with the task that ranks its settings and tests the best.
type Judged struct {
	*Contest
	Verdict *pipeline.Node // Has the ports of stages/compare.Verdict.
}

// plotted is the most rows in the plot of predicted against true.
const plotted = 1000

// Judge adds the verdict.
func (c *Contest) Judge() Judged {
	baseline, labels := c.plan.Baseline, c.set.NodeLabels()
	spec := stage.Verdict{Table: c.set.Table, Names: c.set.Names, Units: c.units, Baseline: baseline, Job: c.plan.Job}
	var reductions []string
	for _, s := range c.scored {
		spec.Tried, reductions = append(spec.Tried, s.Tried), append(reductions, s.Search.Reduction.String())
	}
	// The baseline shares the plan's search, which may be deeper, where the plan has it.
	depth := score.Depth(baseline.Rule)
	if slices.Contains(c.plan.Searches, baseline.Search) {
		depth = c.plan.Depth()
	}
	spec.BaselineLists = c.search(c.b.Scale(c.set, baseline.Scaling), baseline.Search, depth)
	labels.Variant = strings.Trim(strings.Join(rising(reductions), ","), ",")
	j := Judged{c, c.b.Share(spec, labels)}
	if c.plan.Measure.Numeric() {
		j.heldOut(plotted, labels.WithDetail("plot"))
	}
	return j
}

// HeldOut adds the task that predicts every row from the others under the best setting.
func (j Judged) HeldOut() task.Input[compare.Predictions] {
	return stage.Predictions.Of(j.heldOut(compare.AllRows, j.set.NodeLabels()).Keep())
}

func (j Judged) heldOut(rows int, labels pipeline.Labels) *pipeline.Node {
	return j.b.Share(stage.HeldOut{Table: j.set.Table, Setting: stage.Chosen.Of(j.Verdict), Folds: stage.Folds.Of(j.Verdict), Rows: rows}, labels)
}

// Refit adds the task that fits the best setting to all rows. It has the port stages/compare.Model.
func (j Judged) Refit() *pipeline.Node {
	return j.b.Share(stage.Refit{Table: j.set.Table, Names: j.set.Names, Setting: stage.Chosen.Of(j.Verdict)}, j.set.NodeLabels())
}

// Predict adds the task that applies a model to new rows.
func (b *Builder) Predict(model task.Input[*compare.Model], fresh *Set) task.Input[compare.Predictions] {
	return stage.Predictions.Of(b.Share(stage.Predict{Model: model, Rows: fresh.Features, Labels: fresh.Labels}, fresh.NodeLabels()).Keep())
}
