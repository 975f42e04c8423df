package stats

import (
	"slices"

	"whichnorm/internal/eval/stats"
)

// alpha is the level of the Friedman and Nemenyi tests.
const alpha = 0.05

// RankRow says how one distance fares among those of its scaling.
type RankRow struct {
	Heading
	Scaling  string   `db:"scaling"`
	Distance string   `db:"distance"`
	P        *float64 `db:"p"`
	Tasks    int      `db:"tasks"`

	MeanRank           float64  `db:"mean_rank"`
	PValue             *float64 `db:"p_value"`
	CriticalDifference *float64 `db:"critical_difference"`
	TiedWithBest       bool     `db:"tied_with_best"`

	Best      int  `db:"best"`
	Worst     int  `db:"worst"`
	NearBest  *int `db:"near_best"`
	NearWorst *int `db:"near_worst"`
}

func (RankRow) Table() string { return "stats_ranks" }

func (s *sheet) rankRows() []RankRow {
	var rows []RankRow
	for rest := s.methods; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(m method) bool { return m.scaling != rest[0].scaling })
		if end < 0 {
			end = len(rest)
		}
		rows, rest = append(rows, s.rank(rest[:end])...), rest[end:]
	}
	return rows
}

func (s *sheet) rank(methods []method) []RankRow {
	tasks, scores := s.complete(methods...)
	if len(tasks) == 0 {
		return nil
	}
	if s.Indicator == tnnsc { // The z-test takes rates, and they rank as the counts do.
		for i, row := range scores {
			for j := range row {
				row[j] /= float64(tasks[i].trials)
			}
		}
	}
	var zTests []stats.ZTest
	if s.Indicator != seSp {
		for _, t := range tasks {
			zTests = append(zTests, stats.NewZTest(t.classSizes, t.trials, len(methods)))
		}
	}
	ranking, tallies := stats.Friedman(scores), stats.Tallies(scores, zTests)
	var pValue, criticalDifference *float64
	tied := []bool{true}
	if len(methods) > 1 {
		pValue, criticalDifference = &ranking.PValue, new(stats.CriticalDifference(len(methods), len(tasks), alpha))
		tied = ranking.TiedWithBest(*criticalDifference, alpha)
	}
	rows := make([]RankRow, len(methods))
	for j, m := range methods {
		rows[j] = RankRow{
			Heading: s.Heading, Scaling: m.scaling, Distance: m.distance.String(), P: m.distance.Exponent(), Tasks: len(tasks),
			MeanRank: ranking.MeanRanks[j], PValue: pValue, CriticalDifference: criticalDifference, TiedWithBest: tied[j],
			Best: tallies[j].Best, Worst: tallies[j].Worst,
		}
		if zTests != nil {
			rows[j].NearBest, rows[j].NearWorst = &tallies[j].NearBest, &tallies[j].NearWorst
		}
	}
	return rows
}
