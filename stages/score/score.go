// Package score is the stage that turns one search's lists into leave-one-out scores.
package score

import (
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

var (
	// Summaries holds each setting's scores.
	Summaries = task.NewPort[score.Summaries]("summaries")
	// Results holds what each setting made of each row.
	Results = task.NewPort[score.Results]("results")
	// Joined holds each row's list from its own fold's search. It is put only with folds.
	Joined = task.NewPort[*knn.Lists]("lists")
)

// Search is a matrix and its lists.
type Search struct {
	Lists  task.Input[*knn.Lists]
	Matrix task.Input[*matrix.Dense]
}

// Spec scores one distance, for every label, k and tie rule. Groups are those that
// were searched.
type Spec struct {
	Searches []Search            // One, or one for each fold.
	FoldOf   task.Input[[]uint8] // With folds, the search that scores each row.
	Labels   task.Input[dataset.Labels]
	Groups   task.Input[dataset.Groups] // Optional.
	Ks       []int                      // Rising, without repeats.
	TrimKs   bool                       // Leave out any k beyond the other rows, rather than refuse it.
	Ties     []knn.TieRule              // Sorted, without repeats.
}

// Row is one setting's scores.
type Row struct {
	Task             int      `db:"task"`
	Ties             string   `db:"ties"`
	K                int      `db:"k"`
	Distance         string   `db:"distance"`
	P                *float64 `db:"p"`
	N                int      `db:"n"`
	TNNSC            float64  `db:"tnnsc"`
	Accuracy         float64  `db:"accuracy"`
	Sensitivity      *float64 `db:"sensitivity"`
	Specificity      *float64 `db:"specificity"`
	BalancedAccuracy float64  `db:"balanced_accuracy"`
	MacroF1          float64  `db:"macro_f1"`
	TiedRows         int      `db:"tied_rows"`
}

func (Row) Table() string { return "knn_results" }

func (Spec) Stage() string { return "score" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	foldOf := s.FoldOf.Read(in)
	labels := s.Labels.Read(in)
	groups := s.Groups.Read(in)
	lists, problems := make([]*knn.Lists, len(s.Searches)), make([]knn.Problem, len(s.Searches))
	for i, search := range s.Searches {
		lists[i], problems[i] = search.Lists.Read(in), knn.Problem{Rows: search.Matrix.Read(in), Groups: groups}
	}
	if in.Err != nil {
		return in.Err
	}
	ks := s.Ks
	for s.TrimKs && len(ks) > 1 && ks[len(ks)-1] >= problems[0].Rows.Rows {
		ks = ks[:len(ks)-1]
	}
	summaries, results, err := vote.InFolds(ctx, lists, problems, foldOf, s.Ties, ks, labels)
	if err != nil {
		return err
	}
	rows := make([]Row, len(summaries))
	for i, summary := range summaries {
		rows[i] = Row{
			Task: summary.Label + 1, Ties: summary.Ties, K: summary.K,
			Distance: lists[0].Distance.String(), P: lists[0].Distance.Exponent(),
			N: summary.N, TNNSC: summary.TNNSC, TiedRows: summary.TiedRows,
			Accuracy: summary.Accuracy, Sensitivity: summary.Sensitivity, Specificity: summary.Specificity,
			BalancedAccuracy: summary.BalancedAccuracy, MacroF1: summary.MacroF1,
		}
	}
	task.Insert(ctx, rows...)
	Summaries.Put(ctx, summaries)
	Results.Put(ctx, results)
	if foldOf != nil {
		Joined.Put(ctx, knn.Join(lists, foldOf))
	}
	return nil
}
