package study

import (
	"whichnorm/internal/ingest/scoresheet"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/rank"
)

// Ranking says where the scores are in a table of results, and how to judge them.
type Ranking struct {
	Method, Dataset []Column
	Score           Column
	LowerIsBetter   *bool // If nil, the name of the scores decides.
	Alpha           float64
}

// Rank adds the comparison of the methods in a file, and returns the notes on reading it.
func (b *Builder) Rank(file File, r Ranking) (task.Input[[]string], error) {
	source, err := file.source()
	if err != nil {
		return task.Input[[]string]{}, err
	}
	columns := scoresheet.Options{Score: r.Score.text, Dataset: columnSet(r.Dataset), Drop: columnSet(file.Drop), Keep: columnSet(file.Keep)}
	for _, column := range r.Method { // Their order spells the methods' names.
		columns.Method = append(columns.Method, column.text)
	}
	return rank.Notes.Of(b.Share(rank.Spec{
		Bytes: source.Bytes, Layout: source.Layout, Path: source.Path, Columns: columns, LowerIsBetter: r.LowerIsBetter, Alpha: r.Alpha,
	}, pipeline.Labels{Dataset: file.DatasetName()}).Keep()), nil
}
