package stats

import "whichnorm/internal/eval/stats"

// PairRow is Wilcoxon's test of two distances under one scaling, or of two
// scalings under one distance.
type PairRow struct {
	Heading
	Scaling       string   `db:"scaling"`
	Distance      string   `db:"distance"`
	OtherScaling  string   `db:"other_scaling"`
	OtherDistance string   `db:"other_distance"`
	P             *float64 `db:"p"`
	OtherP        *float64 `db:"other_p"`
	Tasks         int      `db:"tasks"`
	Wins          int      `db:"wins"`
	Losses        int      `db:"losses"`
	PValue        float64  `db:"p_value"`
}

func (PairRow) Table() string { return "stats_pairs" }

func (s *sheet) pairRows() []PairRow {
	var rows []PairRow
	for i, a := range s.methods {
		for _, b := range s.methods[i+1:] {
			if a.scaling != b.scaling && a.distance != b.distance {
				continue
			}
			_, scores := s.complete(a, b)
			if len(scores) == 0 {
				continue
			}
			first, second := make([]float64, len(scores)), make([]float64, len(scores))
			for t, pair := range scores {
				first[t], second[t] = pair[0], pair[1]
			}
			test := stats.Wilcoxon(first, second)
			rows = append(rows, PairRow{
				Heading: s.Heading, Scaling: a.scaling, Distance: a.distance.String(), OtherScaling: b.scaling, OtherDistance: b.distance.String(),
				P: a.distance.Exponent(), OtherP: b.distance.Exponent(), Tasks: len(scores), Wins: test.Wins, Losses: test.Losses, PValue: test.PValue,
			})
		}
	}
	return rows
}
