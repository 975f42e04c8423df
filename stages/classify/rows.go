package classify

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"whichnorm/internal/analysis/classify"
	"whichnorm/internal/analysis/classify/lorentz"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
)

// Design is what was split, and how.
type Design struct {
	Rows     int     `db:"n"`
	Columns  int     `db:"d"`
	Classes  int     `db:"classes"`
	Train    float64 `db:"train_rows"`
	Test     float64 `db:"test_rows"`
	Pairs    int     `db:"pairs"`
	Splits   int     `db:"splits"`
	Majority float64 `db:"majority"`
}

func (Design) Table() string { return "split_designs" }

func mostPairs(trials classify.Trials) (most int) {
	for _, trial := range trials {
		most = max(most, len(trial.Pairs))
	}
	return most
}

// Score is one setting's accuracy over the splits.
type Score struct {
	Method   classify.Method `db:"method"`
	Tuning   classify.Tuning `db:"tuning"`
	Accuracy float64         `db:"accuracy"`
	SD       float64         `db:"sd"`
}

func (Score) Table() string { return "split_scores" }

func scores(trials classify.Trials) (rows []Score) {
	for i, outcome := range trials[0].Outcomes {
		mean, sd := split.MeanSD(trials.Accuracies(i))
		rows = append(rows, Score{outcome.Method, outcome.Tuning, mean, sd})
	}
	return rows
}

// Test compares LDCMF under a tuning with a rival.
type Test struct {
	Tuning      classify.Tuning `db:"tuning"`
	Rival       classify.Method `db:"rival"`
	RivalTuning classify.Tuning `db:"rival_tuning"`
	Gain        float64         `db:"gain"`
	Low         float64         `db:"ci_low"`
	High        float64         `db:"ci_high"`
	PValue      float64         `db:"p_value"`
	AdjustedP   float64         `db:"adjusted_p"`
	Wins        int             `db:"wins"`
	Losses      int             `db:"losses"`
}

func (Test) Table() string { return "split_tests" }

func tests(trials classify.Trials) (rows []Test) {
	for _, c := range trials.Contests() {
		rows = append(rows, Test{c.Tuning, c.Rival, c.RivalTuning, c.Mean, c.Low, c.High, c.PValue, c.AdjustedP, c.Wins, c.Losses})
	}
	return rows
}

// Pair is a pair of columns that the splits often selected.
type Pair struct {
	Rank   int     `db:"rank"`
	First  string  `db:"first"`
	Second *string `db:"second"`
	Share  float64 `db:"share"`
	Score  float64 `db:"score"`
}

func (Pair) Table() string { return "split_pairs" }

// pairs ranks the pairs by their total score over the splits that selected them.
func pairs(trials classify.Trials, names dataset.Names) (rows []Pair) {
	type tally struct {
		lorentz.Pair
		splits float64
	}
	tallies := make(map[[2]int]tally)
	for _, trial := range trials {
		for _, pair := range trial.Pairs {
			if key := [2]int{pair.I, pair.J}; pair.I != classify.Padding {
				pair.Score += tallies[key].Score
				tallies[key] = tally{pair, tallies[key].splits + 1}
			}
		}
	}
	ranked := slices.SortedFunc(maps.Values(tallies), func(a, b tally) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.I, b.I), cmp.Compare(a.J, b.J))
	})
	for i, t := range ranked[:min(len(ranked), lorentz.MaxPairs)] {
		row := Pair{Rank: i + 1, First: columnName(names, t.I), Share: t.splits / float64(len(trials)), Score: t.Score / t.splits}
		if t.J != classify.Padding {
			row.Second = new(columnName(names, t.J))
		}
		rows = append(rows, row)
	}
	return rows
}

func columnName(names dataset.Names, column int) string {
	if column < len(names.Columns) {
		return names.Columns[column]
	}
	return strconv.Itoa(column + 1)
}

type curvePoint struct {
	Method   classify.Method `db:"method"`
	Tuning   classify.Tuning `db:"tuning"`
	K        int             `db:"k"`
	Accuracy float64         `db:"accuracy"`
	SD       float64         `db:"sd"`
}

func (curvePoint) Table() string { return "split_curves" }

func curves(trials classify.Trials) (rows []curvePoint) {
	for i, outcome := range trials[0].Outcomes {
		if outcome.Tuning == classify.All {
			continue
		}
		for k := range mostPairs(trials) {
			mean, sd := split.MeanSD(trials.AccuraciesAt(i, k+1))
			rows = append(rows, curvePoint{outcome.Method, outcome.Tuning, k + 1, mean, sd})
		}
	}
	return rows
}

type choice struct {
	Method  classify.Method `db:"method"`
	Tuning  classify.Tuning `db:"tuning"`
	Split   int             `db:"split"`
	A       int             `db:"a_tenths"`
	B       int             `db:"b_tenths"`
	K       int             `db:"k"`
	Correct int             `db:"correct"`
	Tested  int             `db:"tested"`
}

func (choice) Table() string { return "split_choices" }

func choices(trials classify.Trials) (rows []choice) {
	for split, trial := range trials {
		for _, o := range trial.Outcomes {
			if o.Method == classify.LDCMF || o.Method == classify.Control {
				rows = append(rows, choice{o.Method, o.Tuning, split + 1, o.Compression.A, o.Compression.B, o.K, o.Correct(), trial.Test})
			}
		}
	}
	return rows
}
