// Package corpus is the stage that turns texts into a table of frequencies.
package corpus

import (
	"errors"

	"whichnorm/internal/corpus"
	"whichnorm/internal/dataset"
	"whichnorm/internal/matrix"
	"whichnorm/internal/tokens"
	"whichnorm/pipeline/task"
)

// All but Corpus are of the known texts alone and hold no title, so a new title or
// a new unknown text reruns no search.
var (
	Corpus      = task.NewPort[*corpus.Corpus]("corpus")
	Frequencies = task.NewPort[*matrix.Dense]("frequencies")
	Labels      = task.NewPort[dataset.Labels]("labels")
	Groups      = task.NewPort[dataset.Groups]("groups") // The slices of each text.
)

// Spec makes one table.
type Spec struct {
	Titles task.Input[[]corpus.Title] // Of the rows of Table, and then of Texts.
	Table  task.Input[*matrix.Dense]  // Optional: a ready table, whose columns are Words.
	Words  task.Input[[]string]
	Texts  []task.Input[*tokens.Text]
	corpus.Options
}

// Stage names the stage.
func (Spec) Stage() string { return "corpus" }

// Run counts the features.
func (s Spec) Run(ctx *task.Context) error {
	titles, titlesErr := s.Titles.Load(ctx)
	table, tableErr := s.Table.Load(ctx)
	words, wordsErr := s.Words.Load(ctx)
	err := errors.Join(titlesErr, tableErr, wordsErr)
	texts, ready := make([]corpus.Text, len(titles)), len(titles)-len(s.Texts)
	for i := 0; i < len(texts) && err == nil; i++ {
		if texts[i].Title = titles[i]; i < ready {
			texts[i].Frequencies = table.Row(i)
		} else {
			texts[i].Tokens, err = s.Texts[i-ready].Load(ctx)
		}
	}
	if err != nil {
		return err
	}
	known, unknown, err := corpus.Sift(texts, ctx.Notef)
	if err != nil {
		return err
	}
	s.Options.Words = words
	c, err := corpus.Build(ctx, known, unknown, s.Options)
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
	Corpus.Put(ctx, c)
	Frequencies.Put(ctx, matrix.SelectColumns(c.Known.Rows, c.Leading(s.Most)))
	Labels.Put(ctx, dataset.Labels{c.Authors()})
	Groups.Put(ctx, groups)
	return nil
}
