package attribute

import (
	"slices"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Table holds the distances between all texts, the known and then the unknown.
var Table = task.NewPort[*matrix.Dense]("table")

// MaxStoredTexts is the most texts whose distances become rows, which grow as its
// square. No dendrogram shows more.
const MaxStoredTexts = 300

// Distances makes the table of distances under one setting.
type Distances struct {
	Corpus  task.Input[*stylometry.Corpus]
	Setting task.Input[stylometry.Setting]
}

type textRow struct {
	Number int     `db:"number"`
	Text   string  `db:"text"`
	Author *string `db:"author"`
}

func (textRow) Table() string { return "attribution_texts" }

type pairRow struct {
	A        int     `db:"a"`
	B        int     `db:"b"`
	Distance float64 `db:"distance"`
}

func (pairRow) Table() string { return "attribution_pairs" }

func (Distances) Stage() string { return "text_distances" }

func (s Distances) Run(ctx *task.Context) error {
	in := ctx.Reader()
	c := s.Corpus.Read(in)
	setting := s.Setting.Read(in)
	if in.Err != nil {
		return in.Err
	}
	table, err := setting.Table(ctx, c)
	if err != nil {
		return err
	}
	Table.Put(ctx, table)
	if table.Rows > MaxStoredTexts {
		return nil
	}
	texts := make([]textRow, table.Rows)
	var pairs []pairRow
	for a, title := range slices.Concat(c.Known.Titles, c.Unknown.Titles) {
		if texts[a] = (textRow{Number: a + 1, Text: title.Name}); title.Author != "" {
			texts[a].Author = &title.Author
		}
		for b := a + 1; b < table.Rows; b++ {
			pairs = append(pairs, pairRow{a + 1, b + 1, table.At(a, b)})
		}
	}
	task.Insert(ctx, texts...)
	task.Insert(ctx, pairs...)
	return nil
}
