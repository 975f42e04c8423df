package compare

import (
	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/pipeline/task"
)

type verdictRow struct {
	Task            int     `db:"task"`
	Ties            string  `db:"ties"`
	Measure         string  `db:"measure"`
	Settings        int     `db:"settings"`
	ScoredRows      int     `db:"scored_rows"`
	Corrected       float64 `db:"corrected_score"`
	DefaultScaling  string  `db:"default_scaling"`
	DefaultDistance string  `db:"default_distance"`
	DefaultVotes    string  `db:"default_votes"`
	DefaultK        int     `db:"default_k"`
	DefaultScore    float64 `db:"default_score"`
	DefaultLow      float64 `db:"default_low"`
	DefaultHigh     float64 `db:"default_high"`
	ChanceScore     float64 `db:"chance_score"`
	Gain            float64 `db:"gain"`
	GainLow         float64 `db:"gain_low"`
	FromK           float64 `db:"gain_from_k"`
	FromScaling     float64 `db:"gain_from_scaling"`
	FromP           float64 `db:"gain_from_p"`
	FromLearning    float64 `db:"gain_from_learning"`
	DefaultP        float64 `db:"default_p"`
	ChanceP         float64 `db:"chance_p"`
	P               float64 `db:"p_value"`
	Significant     bool    `db:"significant"`
}

func (verdictRow) Table() string { return "knn_verdicts" }

type settingColumns struct {
	Scaling  string `db:"scaling"`
	Learn    string `db:"learn"`
	Distance string `db:"distance"`
	K        int    `db:"k"`
	Votes    string `db:"votes"`
}

func columnsOf(s compare.Setting) settingColumns {
	return settingColumns{string(s.Scaling), s.Learner.String(), s.Distance.String(), s.K, string(s.Votes)}
}

type rankRow struct {
	Task int `db:"task"`
	Rank int `db:"rank"`
	settingColumns
	Reduction string  `db:"reduction"`
	Score     float64 `db:"score"`
	Low       float64 `db:"score_low"`
	High      float64 `db:"score_high"`
}

func (rankRow) Table() string { return "knn_ranks" }

type confusionRow struct {
	Task      int     `db:"task"`
	Class     string  `db:"class"`
	Predicted string  `db:"predicted"`
	N         float64 `db:"n"`
}

func (confusionRow) Table() string { return "knn_confusion" }

type normRow struct {
	Task     int     `db:"task"`
	Scaling  string  `db:"scaling"`
	Distance string  `db:"distance"`
	P        float64 `db:"p"`
	Score    float64 `db:"score"`
	Tied     bool    `db:"tied_with_best"`
}

func (normRow) Table() string { return "knn_norms" }

type weightRow struct {
	Task     int     `db:"task"`
	Position int     `db:"position"`
	Name     string  `db:"name"`
	Learn    string  `db:"learn"`
	Weight   float64 `db:"weight"`
}

func (weightRow) Table() string { return "knn_weights" }

func (s Verdict) insert(ctx *task.Context, number int, truth dataset.Label, columns []string, f compare.Finding) {
	b := f.Baseline
	task.Insert(ctx, verdictRow{
		Task: number, Ties: string(b.Ties), Measure: string(s.Job.Measure), Settings: len(f.Ranked), ScoredRows: b.N, Corrected: f.Corrected,
		DefaultScaling: string(b.Scaling), DefaultDistance: b.Distance.String(), DefaultVotes: string(b.Votes), DefaultK: b.K,
		DefaultScore: b.Score, DefaultLow: b.Interval.Low, DefaultHigh: b.Interval.High, ChanceScore: f.Chance,
		Gain: f.Gain, GainLow: f.GainLow, FromK: f.Parts.K, FromScaling: f.Parts.Scaling, FromP: f.Parts.P, FromLearning: f.Parts.Learning,
		DefaultP: f.BaselineP, ChanceP: f.SignalP, P: f.P, Significant: f.Significant(),
	})
	insertEach(ctx, f.Ranked, func(place int, e compare.Entry) rankRow {
		return rankRow{number, place + 1, columnsOf(e.Setting()), e.Reduction.String(), e.Score, e.Interval.Low, e.Interval.High}
	})
	insertEach(ctx, f.Ranked[0].Confusion, func(_ int, c score.Cell) confusionRow {
		return confusionRow{number, truth.Classes[c.Class], truth.Classes[c.Predicted], c.Rows}
	})
	insertEach(ctx, f.Norms, func(_ int, n compare.Norm) normRow {
		return normRow{number, string(n.Scaling), n.Distance.String(), n.Distance.P, n.Score, n.Tied}
	})
	insertEach(ctx, f.ColumnShares, func(j int, share float64) weightRow {
		return weightRow{number, j + 1, columns[j], f.SharesOf.Learner.String(), share}
	})
}

func insertEach[T any, R task.Row](ctx *task.Context, items []T, rowOf func(int, T) R) {
	rows := make([]R, len(items))
	for i, item := range items {
		rows[i] = rowOf(i, item)
	}
	task.Insert(ctx, rows...)
}
