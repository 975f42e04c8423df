package study

import (
	"fmt"
	"maps"
	"slices"

	"whichnorm/internal/analysis/classify"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/ingest/intake"
	"whichnorm/pipeline"
	classifystage "whichnorm/stages/classify"
	"whichnorm/stages/fetch"
	"whichnorm/stages/load"
)

func init() { register[Classification]("classify") }

// Classification scores the Lorentzian classifier and its rivals over repeated splits.
type Classification struct {
	Splits     int                     `toml:"splits"` // 0 lets each table's size decide.
	Tunings    []classify.Tuning       `toml:"tuning"` // By default nested.
	TableOrder bool                    `toml:"table_order"`
	Rows       map[string]split.Subset `toml:"rows"` // By data set.
}

// Check refuses numbers that make no sense.
func (c Classification) Check() error {
	if c.Splits != 0 && (c.Splits < 2 || c.Splits > classify.MaxSplits) {
		return fmt.Errorf("splits must be from 2 to %d, not %d", classify.MaxSplits, c.Splits)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Rows)) {
		if rows := c.Rows[name]; min(rows.First, rows.PerClass, rows.Sample) < 0 {
			return fmt.Errorf("%s: a number of rows cannot be negative", name)
		}
	}
	return nil
}

// Plan makes Classification a section.
func (c Classification) Plan(b *Builder) (Steps, error) {
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Rows)), func(name string) bool { return containsFold(b.Skip, name) })
	return Steps{
		NeedsLabel: true,
		Filling:    intake.TrainingMean,
		EachSet: func(set *Set) {
			unused = slices.DeleteFunc(unused, func(name string) bool { return name == set.Name })
			b.Classify(set, c)
		},
		Finally: func() {
			if len(unused) > 0 {
				b.Graph.Add(classifystage.Unmatched{Names: unused}, pipeline.Labels{})
			}
		},
	}, c.Check()
}

// Classify adds the task whose rows appear in the view classifier_scores.
func (b *Builder) Classify(set *Set, c Classification) *pipeline.Node {
	spec := classifystage.Spec{
		Features: set.Features, Labels: set.Labels, Names: set.Names, Groups: set.Groups, Subset: c.Rows[set.Name],
		Splits: c.Splits, Tunings: rising(c.Tunings), TableOrder: c.TableOrder, Seed: b.Seed,
	}
	if len(spec.Tunings) == 0 {
		spec.Tunings = []classify.Tuning{classify.Nested}
	}
	// The features were filled from all rows, and each split must fill its own.
	if producer := set.Features.Source().Producer; producer != nil {
		switch producer.Spec().(type) {
		case load.Spec:
			spec.Features = load.Unfilled.Of(producer)
		case fetch.Spec:
			spec.Features = fetch.Features.Of(producer)
		}
	}
	return b.Share(spec, set.NodeLabels())
}
