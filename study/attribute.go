package study

import (
	"slices"
	"strconv"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/texts"
	"whichnorm/internal/search/knn"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/attribute"
	stage "whichnorm/stages/compare"
	corpusstage "whichnorm/stages/corpus"
	"whichnorm/stages/tokenize"
)

// AttributeOptions says what to try on a library.
type AttributeOptions struct {
	Corpus      stylometry.Options // Less Most, which follows from Counts.
	LikeLengths bool               // The texts' lengths set Corpus.Slice.
	Methods     []stylometry.Method
	Counts      []int
	Distances   bool // Make the table of distances however many texts there are.
}

// Attribution is the tasks whose ports a command reads. Distances may be nil.
type Attribution struct{ Corpus, Distances *pipeline.Node }

// Attribute adds the tasks that score every method on every count of features,
// choose the best, and apply it to the unknown texts.
func (b *Builder) Attribute(library *texts.Library, o AttributeOptions) Attribution {
	labels := pipeline.Labels{Dataset: library.Name}
	spec := corpusstage.Spec{Titles: task.Literal(library.Titles), Options: o.Corpus, LikeLengths: o.LikeLengths}
	spec.Most = max(slices.Max(o.Counts), stylometry.Usual.Features)
	if library.Table != nil {
		spec.Table, spec.Words = task.Literal(library.Table), task.Literal(library.Words)
	}
	for _, file := range library.Files {
		node := b.Graph.Add(tokenize.Spec{Bytes: task.Literal(file.Bytes), File: file.Path}, pipeline.Labels{Detail: file.Path})
		spec.Texts = append(spec.Texts, tokenize.Text.Of(node))
	}
	a := Attribution{Corpus: b.Graph.Add(spec, labels)}
	set := &Set{Name: library.Name, Table: stage.Table{Features: corpusstage.Frequencies.Of(a.Corpus), Labels: corpusstage.Labels.Of(a.Corpus), Groups: corpusstage.Groups.Of(a.Corpus)}}
	whole := corpusstage.Corpus.Of(a.Corpus)

	job := score.Job{Rules: []score.Rule{{K: 1, Ties: knn.Shared, Votes: score.Equal}}, Measure: score.Accuracy, Seed: b.Seed}
	// One order serves every count, so that all settings meet the same resamples.
	choose := attribute.Choose{Corpus: whole, Groups: set.Groups, Units: b.order(set, compare.AllRows), Job: job}
	var settings []stylometry.Setting
	for _, method := range distinct(o.Methods) {
		for _, count := range distinct(o.Counts) {
			settings = append(settings, stylometry.Setting{Method: method, Features: count})
		}
	}
	slices.SortFunc(settings, stylometry.Preferred)
	for _, setting := range settings {
		scaled := b.transform(set, setting)
		lists, named := b.Search(scaled, setting.Distance, 1), scaled.NodeLabels().WithDetail(setting.Distance.String())
		if setting.Name != setting.Distance.String() {
			named.Alias = setting.Name
		}
		table := stage.Table{Features: scaled.Matrix, Labels: set.Labels, Groups: set.Groups}
		results := stage.Results.Of(b.Share(stage.Score{Table: table, Units: choose.Units, Lists: lists, Distance: setting.Distance, Job: job, LargestK: 1}, named))
		choose.Tried = append(choose.Tried, attribute.Trial{Setting: setting, Lists: lists, Results: results})
	}
	usual := b.transform(set, stylometry.Usual)
	choose.UsualMatrix, choose.UsualLists = usual.Matrix, b.Search(usual, stylometry.Usual.Distance, 1)

	chosen := attribute.Chosen.Of(b.Graph.Add(choose, labels))
	if slices.ContainsFunc(library.Titles, func(title stylometry.Title) bool { return title.Author == "" }) {
		b.Graph.Add(attribute.Unknown{Corpus: whole, Setting: chosen, Seed: b.Seed}, labels)
	}
	if o.Distances || len(library.Titles) <= attribute.MaxStoredTexts {
		a.Distances = b.Graph.Add(attribute.Distances{Corpus: whole, Setting: chosen}, labels)
	}
	return a
}

// transform adds the task that readies a setting's rows. Its count is their variant.
func (b *Builder) transform(set *Set, setting stylometry.Setting) Scaled {
	counted := *set
	counted.Variant = strconv.Itoa(setting.Features)
	scaled := Scaled{Set: &counted, Scaling: scale.Method(setting.Transform)}
	spec := attribute.Transform{Frequencies: set.Features, Features: setting.Features, Transform: setting.Transform}
	scaled.Matrix = attribute.Matrix.Of(b.Share(spec, scaled.NodeLabels()))
	return scaled
}
