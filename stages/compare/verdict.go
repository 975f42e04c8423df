package compare

import (
	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// The outputs of Verdict are those of the best setting for the first label, with its Folds.
var (
	Chosen    = task.NewPort[compare.Setting]("chosen")
	Confusion = task.NewPort[[]score.Cell]("confusion")
)

// Verdict ranks the settings that were scored, and tests the best against the baseline.
type Verdict struct {
	Table
	Names task.Input[dataset.Names]
	Units task.Input[*dataset.Units]
	Tried []Tried
	// The baseline is scored here, so that it shows in no view unless the plan has it.
	BaselineLists task.Input[*knn.Lists]
	Baseline      compare.Setting
	score.Job
}

// Tried is a search with the outputs of its tasks.
type Tried struct {
	Search  compare.Search
	Results task.Input[[]score.Result]
	Folds   task.Input[compare.Folds] // Optional.
}

func (Verdict) Stage() string { return "verdict" }

func (s Verdict) Run(ctx *task.Context) error {
	in := ctx.Reader()
	contest := compare.Contest{Plan: compare.Plan{Job: s.Job, Baseline: s.Baseline}, Table: s.Read(in), Units: s.Units.Read(in)}
	names, lists := s.Names.Read(in), s.BaselineLists.Read(in)
	tried := make([]compare.Tried, len(s.Tried))
	for i, t := range s.Tried {
		tried[i] = compare.Tried{Search: t.Search, Results: t.Results.Read(in), Folds: t.Folds.Read(in)}
	}
	if in.Err != nil {
		return in.Err
	}
	for label, truth := range contest.Table.Labels {
		f, err := contest.Judge(ctx, label, tried, lists)
		if err != nil {
			return err
		}
		s.insert(ctx, label+1, truth, names.SourceColumns(), f)
		if label == 0 {
			Chosen.Put(ctx, f.Ranked[0].Setting())
			Confusion.Put(ctx, f.Ranked[0].Confusion)
			Folds.Put(ctx, f.Folds)
		}
	}
	return nil
}
