package attribute

import (
	"math"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/pipeline/task"
)

// Unknown ranks the candidate authors of each unknown text.
type Unknown struct {
	Corpus  task.Input[*stylometry.Corpus]
	Setting task.Input[stylometry.Setting]
	Seed    uint64
}

type claimRow struct {
	Number   int      `db:"number"`
	Text     string   `db:"text"`
	Rank     int      `db:"rank"`
	Author   string   `db:"author"`
	Distance float64  `db:"distance"`
	Share    float64  `db:"share"`
	Outside  *bool    `db:"outside"`
	Reach    *float64 `db:"reach"`
	Foreign  bool     `db:"is_foreign"`
	Marginal bool     `db:"marginal"`
}

func (claimRow) Table() string { return "attribution_claims" }

func (Unknown) Stage() string { return "attribute" }

// Run measures the unknown texts.
func (s Unknown) Run(ctx *task.Context) error {
	in := ctx.Reader()
	c := s.Corpus.Read(in)
	setting := s.Setting.Read(in)
	if in.Err != nil {
		return in.Err
	}
	all, err := setting.Candidates(ctx, c, s.Seed)
	if err != nil {
		return err
	}
	fits, reach, err := setting.Reach(ctx, c)
	if err != nil {
		return err
	}
	var limit *float64
	if !math.IsNaN(reach) {
		limit = &reach
	}
	var rows []claimRow
	for text, candidates := range all {
		fit := fits[text]
		var outside *bool
		if fit != stylometry.Untested {
			outside = new(fit.Outside())
		}
		for place, k := range candidates {
			rows = append(rows, claimRow{
				text + 1, c.Unknown.Titles[text].Name, place + 1, k.Author, k.Distance, k.Share,
				outside, limit, fit == stylometry.Foreign, fit == stylometry.Marginal,
			})
		}
	}
	task.Insert(ctx, rows...)
	return nil
}
