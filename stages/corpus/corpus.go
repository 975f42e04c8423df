// Package corpus is the stage that turns texts into a table of frequencies.
package corpus

import (
	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// All but Corpus are of the known texts alone and hold no title, so a new title or
// a new unknown text of like length reruns no search.
var (
	Corpus      = task.NewPort[*stylometry.Corpus]("corpus")
	Frequencies = task.NewPort[*matrix.Dense]("frequencies")
	Labels      = task.NewPort[dataset.Labels]("labels")
	Groups      = task.NewPort[dataset.Groups]("groups") // The slices of each text.
)

type Spec struct {
	Titles task.Input[[]stylometry.Title] // Of the rows of Table, and then of Texts.
	Table  task.Input[*matrix.Dense]      // Optional: a ready table, whose columns are Words.
	Words  task.Input[[]string]
	Texts  []task.Input[*tokens.Text]
	stylometry.Options
	// LikeLengths lets stylometry.LikeLength set Options.Slice.
	LikeLengths bool
}

type optionsRow struct {
	Counted string `db:"counted"`
	Slice   int    `db:"slice"`
}

func (optionsRow) Table() string { return "corpora" }

func (Spec) Stage() string { return "corpus" }

func (s Spec) Run(ctx *task.Context) error {
	texts, err := s.texts(ctx)
	if err != nil {
		return err
	}
	known, unknown, err := stylometry.Sift(ctx, texts, ctx.Notef)
	if err != nil {
		return err
	}
	if s.Options.Words, err = s.Words.Load(ctx); err != nil {
		return err
	}
	if s.LikeLengths {
		if s.Slice = stylometry.LikeLength(known, unknown); s.Slice > 0 {
			ctx.Notef("the unknown and the known texts differ in length, so all are cut into slices of %d words; %s keeps them whole",
				s.Slice, option.Slice.With("0"))
		}
	}
	c, err := stylometry.NewCorpus(ctx, known, unknown, s.Options)
	if err != nil {
		return err
	}
	if len(c.Words) < s.Most {
		ctx.Notef("the known texts have %d features, so larger counts were cut to that", len(c.Words))
	}
	var groups dataset.Groups
	if c.Known.Rows.Rows > len(known) {
		groups = c.Known.TextOf
	}
	task.Insert(ctx, optionsRow{s.Features.String(), s.Slice})
	Corpus.Put(ctx, c)
	Frequencies.Put(ctx, matrix.SelectColumns(c.Known.Rows, c.Leading(s.Most)))
	Labels.Put(ctx, dataset.Labels{c.Authors()})
	Groups.Put(ctx, groups)
	return nil
}

// texts makes one text of neighbouring rows of the table that have one title.
func (s Spec) texts(ctx *task.Context) ([]stylometry.Text, error) {
	in := ctx.Reader()
	titles := s.Titles.Read(in)
	table := s.Table.Read(in)
	if in.Err != nil {
		return nil, in.Err
	}
	var texts []stylometry.Text
	ready := len(titles) - len(s.Texts)
	for row, title := range titles[:ready] {
		if row == 0 || title != titles[row-1] {
			texts = append(texts, stylometry.Text{Title: title})
		}
		last := &texts[len(texts)-1]
		last.Frequencies = append(last.Frequencies, table.Row(row))
	}
	for i, input := range s.Texts {
		words, err := input.Load(ctx)
		if err != nil {
			return nil, err
		}
		texts = append(texts, stylometry.Text{Title: titles[ready+i], Tokens: words})
	}
	return texts, nil
}
