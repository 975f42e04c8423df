// Package rank is the stage that compares methods on a user's table of scores.
package rank

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/eval/stats"
	"whichnorm/internal/ingest/scoresheet"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// Notes says how the table was read. It is never stored, since it names rows that were left out.
var Notes = task.NewPort[[]string]("notes")

// Spec ranks the methods in a file.
type Spec struct {
	Bytes         task.Input[[]byte]
	Layout        table.Options
	Columns       scoresheet.Options
	LowerIsBetter *bool // If nil, the name of the scores decides.
	Alpha         float64
	Path          string `json:"-"` // For errors alone, which are never stored.
}

// Row says how one method fares. The migration describes its columns.
type Row struct {
	Position      int     `db:"position"`
	Method        string  `db:"method"`
	Datasets      int     `db:"datasets"`
	Alpha         float64 `db:"alpha"`
	LowerIsBetter bool    `db:"lower_is_better"`
	MeanScore     float64 `db:"mean_score"`

	MeanRank           float64 `db:"mean_rank"`
	FriedmanP          float64 `db:"friedman_p"`
	CriticalDifference float64 `db:"critical_difference"`
	TiedWithBest       bool    `db:"tied_with_best"`

	Wins      *int     `db:"wins"`
	Losses    *int     `db:"losses"`
	WilcoxonP *float64 `db:"wilcoxon_p"`
	HolmP     *float64 `db:"holm_p"`
}

func (Row) Table() string { return "rank_methods" }

func (Spec) Stage() string { return "rank" }

// Run reads the file, and inserts a row for each method.
func (s Spec) Run(ctx *task.Context) error {
	data, err := s.Bytes.Load(ctx)
	if err != nil {
		return err
	}
	s.Layout.AsWritten, s.Layout.Scores = true, true
	t, err := table.Read(data, s.Layout)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	sheet, err := scoresheet.Read(t, s.Columns)
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	lowerIsBetter := sheet.CostName != ""
	if s.LowerIsBetter != nil {
		lowerIsBetter = *s.LowerIsBetter
	} else if lowerIsBetter {
		sheet.Notes = append(sheet.Notes, fmt.Sprintf("a lower score is better, going by the name %.40q; if not, give %s", sheet.CostName, option.LowerIsBetter.With("false")))
	}
	Notes.Derive(ctx, sheet.Notes, 0)
	task.Insert(ctx, s.rank(sheet, lowerIsBetter)...)
	return nil
}

func (s Spec) rank(sheet *scoresheet.Sheet, lowerIsBetter bool) []Row {
	sign := 1.0
	if lowerIsBetter {
		sign = -1
	}
	for _, row := range sheet.Scores {
		floats.Scale(sign, row)
	}
	scores, ranking := matrix.FromRows(sheet.Scores), stats.Friedman(sheet.Scores)
	criticalDifference := stats.CriticalDifference(scores.Cols, scores.Rows, s.Alpha)
	tied := ranking.TiedWithBest(criticalDifference, s.Alpha)
	rows := make([]Row, scores.Cols)
	for j, method := range sheet.Methods {
		rows[j] = Row{
			Method: method, Datasets: scores.Rows, Alpha: s.Alpha, LowerIsBetter: lowerIsBetter,
			MeanScore: sign * stat.Mean(slices.Sorted(slices.Values(scores.Column(j))), nil), // Sorted, so that no order changes a digit.
			MeanRank:  ranking.MeanRanks[j], FriedmanP: ranking.PValue, CriticalDifference: criticalDifference, TiedWithBest: tied[j],
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.MeanRank, a.MeanRank), cmp.Compare(sign*b.MeanScore, sign*a.MeanScore))
	})
	scoresOf := func(row Row) []float64 {
		j, _ := slices.BinarySearch(sheet.Methods, row.Method)
		return scores.Column(j)
	}
	best, pValues := scoresOf(rows[0]), make([]float64, len(rows)-1)
	for i := range pValues {
		row := &rows[1+i]
		test := stats.Wilcoxon(scoresOf(*row), best)
		row.Wins, row.Losses, row.WilcoxonP, pValues[i] = &test.Wins, &test.Losses, &test.PValue, test.PValue
	}
	for i, adjusted := range stats.Holm(pValues) {
		rows[1+i].HolmP = &adjusted
	}
	for i := range rows {
		rows[i].Position = i + 1
	}
	return rows
}
