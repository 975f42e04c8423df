package verdict

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/pipeline/task"
)

// Row is the verdict on one label.
type Row struct {
	Task         int     `db:"task"`
	Ties         string  `db:"ties"`
	Measure      string  `db:"measure"`
	Settings     int     `db:"settings"`
	Corrected    float64 `db:"corrected_score"`
	DefaultK     int     `db:"default_k"`
	DefaultScore float64 `db:"default_score"`
	DefaultLow   float64 `db:"default_low"`
	DefaultHigh  float64 `db:"default_high"`
	ChanceScore  float64 `db:"chance_score"`
	Gain         float64 `db:"gain"`
	GainLow      float64 `db:"gain_low"`
	DefaultP     float64 `db:"default_p"`
	ChanceP      float64 `db:"chance_p"`
	P            float64 `db:"p_value"`
	Significant  bool    `db:"significant"`
}

func (Row) Table() string { return "knn_verdicts" }

// RankRow is one setting's place.
type RankRow struct {
	Task      int      `db:"task"`
	Rank      int      `db:"rank"`
	Scaling   string   `db:"scaling"`
	Distance  string   `db:"distance"`
	K         int      `db:"k"`
	Reduction string   `db:"reduction"`
	Score     float64  `db:"score"`
	Low       *float64 `db:"score_low"`
	High      *float64 `db:"score_high"`
}

func (RankRow) Table() string { return "knn_ranks" }

// ConfusionRow is one cell of the best setting's confusion matrix.
type ConfusionRow struct {
	Task      int     `db:"task"`
	Class     string  `db:"class"`
	Predicted string  `db:"predicted"`
	N         float64 `db:"n"`
}

func (ConfusionRow) Table() string { return "knn_confusion" }

func (s Spec) insert(ctx *task.Context, label int, f compare.Finding) {
	task.Insert(ctx, Row{
		Task: label + 1, Ties: string(s.Ties), Measure: string(s.Measure), Settings: len(f.Tried), Corrected: f.Corrected,
		DefaultK: f.Default.K, DefaultScore: f.Default.Score, DefaultLow: f.Default.Low, DefaultHigh: f.Default.High,
		ChanceScore: f.OverChance.Baseline, Gain: f.OverDefault.Gain, GainLow: f.OverDefault.GainLow,
		DefaultP: f.OverDefault.P, ChanceP: f.OverChance.P, P: f.P(), Significant: f.Significant(),
	})
	ranks := make([]RankRow, len(f.Tried))
	for place, i := range f.Ranking {
		e := f.Tried[i]
		ranks[place] = RankRow{Task: label + 1, Rank: place + 1, Scaling: string(e.Scaling), Distance: e.Distance.String(), K: e.K, Reduction: e.Reduction, Score: f.Scores[i]}
	}
	for _, standing := range append(slices.Clone(f.Leaders), f.Default) {
		if standing.Rank > 0 {
			ranks[standing.Rank-1].Low, ranks[standing.Rank-1].High = &standing.Low, &standing.High
		}
	}
	task.Insert(ctx, ranks...)
}

func insertConfusion(ctx *task.Context, label int, truth dataset.Label, outcomes score.Outcomes) {
	var rows []ConfusionRow
	for _, cell := range outcomes.Confusion(truth) {
		rows = append(rows, ConfusionRow{label + 1, truth.Classes[cell.Class], truth.Classes[cell.Predicted], cell.Rows})
	}
	task.Insert(ctx, rows...)
}
