package compare

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

var (
	// FoldOf is the output of Deal.
	FoldOf = task.NewPort[[]uint8]("fold-of")
	// Folds is the output of Learn and of Pick.
	Folds = task.NewPort[compare.Folds]("folds")
)

// Deal puts each row in one of the folds that all learners share.
type Deal struct {
	Table
	Seed uint64
}

func (Deal) Stage() string { return "deal" }

func (s Deal) Run(ctx *task.Context) error {
	in := ctx.Reader()
	if t := s.Read(in); in.Err == nil {
		FoldOf.Put(ctx, compare.DealForLearning(ctx, t, s.Seed))
	}
	return in.Err
}

// Learn fits a learner to a scaled table, once without each fold.
type Learn struct {
	Table
	FoldOf  task.Input[[]uint8]
	Learner learn.Method
	Skipped task.Input[[]metric.Distance] // Optional.
}

func (Learn) Stage() string { return "learn" }

func (s Learn) Run(ctx *task.Context) error {
	in := ctx.Reader()
	if slices.Contains(s.Skipped.Read(in), s.Learner.Distance()) {
		Folds.Put(ctx, compare.Folds{})
		return nil
	}
	t, foldOf := s.Read(in), s.FoldOf.Read(in)
	if in.Err != nil {
		return in.Err
	}
	folds, err := compare.LearnInFolds(ctx, t, s.Learner, foldOf)
	Folds.Put(ctx, folds)
	return err
}

// Pick keeps some columns for each fold, by a method that reads the other folds' labels.
type Pick struct {
	Table
	Options reduce.Options
	Seed    uint64
}

func (Pick) Stage() string { return "folds" }

func (s Pick) Run(ctx *task.Context) error {
	in := ctx.Reader()
	t := s.Read(in)
	if in.Err != nil {
		return in.Err
	}
	folds, err := compare.PickInFolds(ctx, t, s.Options, s.Seed)
	if note := s.Options.Shortfall(len(slices.MinFunc(folds.Columns[:], func(a, b []int) int { return len(a) - len(b) }))); note != "" {
		ctx.Notef("%s", note)
	}
	Folds.Put(ctx, folds)
	return err
}
