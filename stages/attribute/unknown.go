package attribute

import (
	"math"

	"whichnorm/internal/attribution"
	"whichnorm/internal/corpus"
	"whichnorm/pipeline/task"
)

// Claims holds every candidate for every unknown text, by text and then rank.
var Claims = task.NewPort[[]Claim]("claims")

// Unknown ranks the candidate authors of each unknown text.
type Unknown struct {
	Corpus  task.Input[*corpus.Corpus]
	Setting task.Input[attribution.Setting]
	Seed    uint64
}

// Claim is one candidate for one text.
type Claim struct {
	Number int // Of the text, from 1.
	Text   string
	Fit    attribution.Fit
	Rank   int
	attribution.Candidate
}

// Outside is nil where it could not be tested.
func (c Claim) Outside() *bool {
	if c.Fit == attribution.Untested {
		return nil
	}
	return new(c.Fit.Outside())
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
}

func (claimRow) Table() string { return "attribution_claims" }

// Stage names the stage.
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
	var claims []Claim
	var rows []claimRow
	for text, candidates := range all {
		for place, candidate := range candidates {
			k := Claim{text + 1, c.Unknown.Titles[text].Name, fits[text], place + 1, candidate}
			claims = append(claims, k)
			rows = append(rows, claimRow{k.Number, k.Text, k.Rank, k.Author, k.Distance, k.Share, k.Outside(), limit, k.Fit == attribution.Foreign})
		}
	}
	task.Insert(ctx, rows...)
	Claims.Put(ctx, claims)
	return nil
}
