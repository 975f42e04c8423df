package attribute

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline/task"
)

// Chosen holds the best setting.
var Chosen = task.NewPort[stylometry.Setting]("chosen")

// Choose ranks the settings by accuracy, and tests the best against stylometry.Usual.
type Choose struct {
	Corpus task.Input[*stylometry.Corpus]
	Groups task.Input[dataset.Groups]
	Units  task.Input[*dataset.Units]
	Tried  []Trial // Of two that score alike, the earlier wins.
	// The usual setting is scored here, so that it shows in no view unless it was asked for.
	UsualMatrix task.Input[*matrix.Dense]
	UsualLists  task.Input[*knn.Lists]
	score.Job
}

// Trial is one setting's search and outcomes.
type Trial struct {
	stylometry.Setting
	Lists   task.Input[*knn.Lists]
	Results task.Input[[]score.Result]
}

// Verdict is the row that says how sure the choice is.
type Verdict struct {
	Texts         int     `db:"texts"`
	Authors       int     `db:"authors"`
	Settings      int     `db:"settings"`
	Tied          int     `db:"tied"`
	Accuracy      float64 `db:"accuracy"`
	Corrected     float64 `db:"corrected_accuracy"`
	UsualFeatures int     `db:"usual_features"`
	Usual         float64 `db:"usual_accuracy"`
	UsualP        float64 `db:"usual_p"`
	ChanceP       float64 `db:"chance_p"`
}

func (Verdict) Table() string { return "attribution_choices" }

type rankRow struct {
	Rank     int    `db:"rank"`
	Distance string `db:"distance"`
	Asked    int    `db:"asked"`
	Features int    `db:"features"`
}

func (rankRow) Table() string { return "attribution_ranks" }

func (Choose) Stage() string { return "choose" }

func (s Choose) Run(ctx *task.Context) error {
	in := ctx.Reader()
	c := s.Corpus.Read(in)
	groups := s.Groups.Read(in)
	units := s.Units.Read(in)
	usualRows := s.UsualMatrix.Read(in)
	usualLists := s.UsualLists.Read(in)
	if in.Err != nil {
		return in.Err
	}
	authors := c.Authors()
	table := dataset.Table{Features: usualRows, Labels: dataset.Labels{authors}, Groups: groups}
	usual, err := compare.Scoring{Table: table, Units: units, Job: s.Job, Lists: usualLists}.Run(ctx)
	if err != nil {
		return err
	}
	var settings []stylometry.Setting
	var asked []int
	var results []score.Result
	var evidence []verdict.Evidence
	var voters []bootstrap.Voters
	for _, trial := range s.Tried {
		// Counts beyond the corpus's features are all one setting.
		setting := stylometry.Setting{Method: trial.Method, Features: min(trial.Features, len(c.Words))}
		if slices.Contains(settings, setting) {
			continue
		}
		own, lists := trial.Results.Read(in), trial.Lists.Read(in)
		if in.Err != nil {
			return in.Err
		}
		settings, asked, results, evidence = append(settings, setting), append(asked, trial.Features), append(results, own[0]), append(evidence, own[0].Evidence)
		voters = append(voters, func(dst []int32, row int) []int32 { return lists.Voters(dst, row, 1) })
	}
	chanceP, err := stylometry.ChanceP(ctx, c, voters, s.Job.Seed)
	if err != nil {
		return err
	}
	v := verdict.Judge(evidence, usual[0].Evidence, s.Job.Seed)
	choice := Verdict{
		Texts: len(c.Known.Titles), Authors: len(authors.Classes), Settings: len(settings), Accuracy: results[v.Ranking[0]].Score,
		UsualFeatures: usualRows.Cols, Usual: usual[0].Score, UsualP: v.BaselineP, ChanceP: chanceP,
	}
	choice.Corrected = min(v.Corrected, choice.Accuracy)
	ranks := make([]rankRow, len(settings))
	for place, i := range v.Ranking {
		ranks[place] = rankRow{place + 1, settings[i].Name, asked[i], settings[i].Features}
		if results[i].Score > choice.Accuracy-1e-12 {
			choice.Tied++
		}
	}
	task.Insert(ctx, choice)
	task.Insert(ctx, ranks...)
	Chosen.Put(ctx, settings[v.Ranking[0]])
	return nil
}
