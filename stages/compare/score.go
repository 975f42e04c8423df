package compare

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

var (
	// Results holds what each rule made of each label.
	Results = task.NewPort[[]score.Result]("results")
	// Summaries holds the scores under equal votes alone, which no seed changes.
	Summaries = task.NewPort[score.Summaries]("summaries")
)

// Score scores one search under every rule, with intervals.
type Score struct {
	Table // After the steps that read no label.
	Units task.Input[*dataset.Units]
	// Either the neighbours are given, or the folds in which they are sought here.
	Lists    task.Input[*knn.Lists]
	Folds    task.Input[compare.Folds]
	Skipped  task.Input[[]metric.Distance] // Optional.
	Distance metric.Distance
	Learner  learn.Method
	score.Job
	LargestK int // That must fit. Any larger k that does not is left out.
}

type resultColumns struct {
	Task     int      `db:"task"`
	K        int      `db:"k"`
	Votes    string   `db:"votes"`
	Learn    string   `db:"learn"`
	Distance string   `db:"distance"`
	P        *float64 `db:"p"`
	N        int      `db:"n"`
	TiedRows int      `db:"tied_rows"`
}

type classRow struct {
	resultColumns
	Ties             string   `db:"ties"`
	Balance          float64  `db:"balance"`
	TNNSC            float64  `db:"tnnsc"`
	Accuracy         float64  `db:"accuracy"`
	Low              float64  `db:"ci_low"`
	High             float64  `db:"ci_high"`
	Sensitivity      *float64 `db:"sensitivity"`
	Specificity      *float64 `db:"specificity"`
	BalancedAccuracy float64  `db:"balanced_accuracy"`
	MacroF1          float64  `db:"macro_f1"`
	AUC              float64  `db:"auc"`
}

func (classRow) Table() string { return "knn_results" }

type errorColumns struct {
	R2   float64 `db:"r2"`
	MAE  float64 `db:"mae"`
	RMSE float64 `db:"rmse"`
}

type numberRow struct {
	resultColumns
	errorColumns
}

func (numberRow) Table() string { return "regression_results" }

func (Score) Stage() string { return "score" }

func (s Score) Run(ctx *task.Context) error {
	in := ctx.Reader()
	if slices.Contains(s.Skipped.Read(in), s.Distance) {
		Results.Put(ctx, nil)
		return nil
	}
	scoring := compare.Scoring{Table: s.Read(in), Units: s.Units.Read(in), Job: s.Job, Distance: s.Distance, Lists: s.Lists.Read(in), Folds: s.Folds.Read(in)}
	if in.Err != nil {
		return in.Err
	}
	if err := score.Check(scoring.Table.Labels, scoring.Table.Groups, s.LargestK); err != nil {
		return err
	}
	results, err := scoring.Run(ctx)
	if err != nil {
		return err
	}
	var summaries score.Summaries
	var classRows []classRow
	var numberRows []numberRow
	for _, r := range results {
		columns := resultColumns{r.Label + 1, r.K, string(r.Votes), s.Learner.String(), s.Distance.String(), s.Distance.Exponent(), r.N, r.TiedRows}
		if s.Job.Measure.Numeric() {
			numberRows = append(numberRows, numberRow{columns, errorColumns{r.R2, r.MAE, r.RMSE}})
			continue
		}
		classRows = append(classRows, classRow{
			columns, string(r.Ties), r.Balance, r.TNNSC, r.Accuracy, r.AccuracyInterval.Low, r.AccuracyInterval.High,
			r.Sensitivity, r.Specificity, r.BalancedAccuracy, r.MacroF1, r.AUC,
		})
		if r.Votes == score.Equal {
			summaries = append(summaries, r.Summary)
		}
	}
	task.Insert(ctx, classRows...)
	task.Insert(ctx, numberRows...)
	Summaries.Put(ctx, summaries)
	Results.Put(ctx, results)
	return nil
}
