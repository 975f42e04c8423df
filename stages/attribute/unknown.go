package attribute

import (
	"errors"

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

// Table names the row's table.
func (Claim) Table() string { return "attribution_claims" }

// Stage names the stage.
func (Unknown) Stage() string { return "attribute" }

// Run measures the unknown texts.
func (s Unknown) Run(ctx *task.Context) error {
	c, corpusErr := s.Corpus.Load(ctx)
	setting, settingErr := s.Setting.Load(ctx)
	if err := errors.Join(corpusErr, settingErr); err != nil {
		return err
	}
	all, err := setting.Candidates(ctx, c, s.Seed)
	if err != nil {
		return err
	}
	reach, err := setting.Reach(ctx, c)
	if err != nil {
		return err
	}
	var claims []Claim
	foreign := attribution.Foreign(c)
	for text, candidates := range all {
		claim := Claim{Number: text + 1, Text: c.Unknown.Titles[text].Name, Foreign: foreign[text]}
		if reach != nil {
			claim.Outside, claim.Reach = &reach.Outside[text], &reach.Distance
		}
		if claim.Foreign {
			claim.Outside = new(true)
		}
		for place, candidate := range candidates {
			claim.Rank, claim.Author, claim.Distance, claim.Share = place+1, candidate.Author, candidate.Distance, candidate.Share
			claims = append(claims, claim)
		}
	}
	task.Insert(ctx, claims...)
	Claims.Put(ctx, claims)
	return nil
}
