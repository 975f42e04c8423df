package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/ingest/texts"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline"
	"whichnorm/stages/attribute"
	corpusstage "whichnorm/stages/corpus"
	"whichnorm/study"
)

type attributeFlags struct {
	study.AttributeOptions
	norms                  study.Grid
	features               string
	unknown                []string
	frequencies, distances string // The files to write.
}

func newAttributeCommand(a *app) *cobra.Command {
	var f attributeFlags
	command := &cobra.Command{
		Use:   "attribute DIR",
		Short: "Score stylometric distances on a folder of texts, and attribute unknown ones",
		Long: `Gives each text the author of its nearest other text, under many distances and
numbers of features, and says which setting does best and how sure that is. With
--unknown it ranks the candidate authors of other texts under that setting.

DIR holds UTF-8 files named Author_Title.txt or first_last_-_title.txt, or one
folder for each author. It may also be a table of frequencies, such as stylo's
table_with_frequencies.txt.

The distances are delta (Burrows's), wurzburg (cosine Delta), eder, argamon,
simple, cosine and minmax; --p names l_p norms of the z-scores. By default all
seven are tried, with p = 0.2 and 0.5. Either list alone runs only its own.`,
		Example: `  whichnorm attribute novels
  whichnorm attribute novels --unknown disputed.txt
  whichnorm attribute novels --features chars:3 --words 500,2000 --slice 5000
  whichnorm attribute table_with_frequencies.txt --distance delta --unknown Anon_Letter`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.complete(); err != nil {
				return err
			}
			f.LikeLengths = !command.Flags().Changed("slice")
			return a.attribute(command.Context(), args[0], f)
		},
	}
	addListFlag(command, &f.Counts, "words", parseFeatureCount, "how many of the commonest features to use (default 100,200,300,500,1000)")
	addListFlag(command, &f.Methods, "distance", stylometry.ParseMethod, "distances by name, such as delta,wurzburg")
	addGridFlags(command, &f.norms, "p")
	flags := command.Flags()
	flags.StringVar(&f.features, "features", "words", "`WHAT` to count: words, words:N for runs of N words, or chars:N, with N up to 10")
	flags.Float64Var(&f.Corpus.Culling, "culling", 0, "keep only features that occur in this `PERCENT` of the known texts")
	flags.IntVar(&f.Corpus.Slice, "slice", 0, "cut texts into slices of `N` words, or 0 for none (default: as long as the shortest unknown text, if lengths differ)")
	flags.StringArrayVar(&f.unknown, "unknown", nil, "a `FILE` or folder to attribute, or a text of the table by name; may be repeated")
	flags.StringVar(&f.frequencies, "write-frequencies", "", "write the known texts' frequencies, up to the largest of --words, to `FILE`, as stylo does, or as .csv")
	flags.StringVar(&f.distances, "write-distances", "", "write the best setting's table of distances between all texts to `FILE`, as stylo does, or as .csv")
	completeWith(command, "distance", stylometry.MethodNames()...)
	completeWith(command, "features", "words", "words:2", "chars:3", "chars:4")
	return a.withPlotAndPage(replayable(command), "a dendrogram of the texts (for over 300, the settings' accuracy)")
}

func parseFeatureCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > limits.Columns/2 {
		return 0, fmt.Errorf("%s is no number of features; use a whole number from 1 to %d", text, limits.Columns/2)
	}
	return n, nil
}

// complete checks the flags, and fills in the defaults.
func (f *attributeFlags) complete() (err error) {
	if f.Corpus.Features, err = stylometry.ParseFeatures(f.features); err != nil {
		return usageErrorf("--features: %w", err)
	}
	switch {
	case !(f.Corpus.Culling >= 0 && f.Corpus.Culling <= 100):
		return usageErrorf("--culling %v: use a percentage from 0 to 100", f.Corpus.Culling)
	case f.Corpus.Slice < 0 || f.Corpus.Slice > 0 && f.Corpus.Slice < f.Corpus.Features.N:
		return usageErrorf("--slice %d: use a number of words from %d, such as 5000", f.Corpus.Slice, f.Corpus.Features.N)
	case f.frequencies != "" && f.distances != "" && export.SameFile(f.frequencies, f.distances):
		return usageErrorf("both tables would go to %s; give them different names", f.frequencies)
	}
	norms := f.norms.Distances()
	if f.Methods == nil && norms == nil {
		f.Methods, norms = stylometry.NamedMethods(), []metric.Distance{metric.Norm(0.2), metric.Norm(0.5)}
	}
	f.Methods = append(f.Methods, lists.Map(norms, stylometry.OfNorm)...)
	if f.Counts == nil {
		f.Counts = []int{100, 200, 300, 500, 1000}
	}
	f.Distances = f.distances != ""
	return nil
}

func (a *app) attribute(ctx context.Context, source string, f attributeFlags) error {
	library, err := texts.Read(source, f.unknown)
	if err != nil {
		return err
	}
	a.note(library.Notes...)
	if library.Table != nil && f.Corpus.Slice > 0 {
		return usageErrorf("--slice needs the texts themselves, and %s is a table of frequencies; name their folder instead", source)
	}
	if err := errors.Join(library.CheckSpelling(f.Corpus.Features), a.checkTextTable("--write-frequencies", f.frequencies, library), a.checkTextTable("--write-distances", f.distances, library)); err != nil {
		return err
	}
	b := a.newBuilder()
	tasks := b.Attribute(library, f.AttributeOptions)
	name := "attribute " + filepath.Clean(source)
	err = a.execute(ctx, name, b.Graph, func(result *pipeline.Result) error {
		return writeTextTables(ctx, result, tasks, f.frequencies, f.distances, slices.Max(f.Counts))
	})
	if err != nil {
		return err
	}
	found, err := readAnswer(ctx, a, name, answer.ReadAttribute)
	if err != nil {
		return err
	}
	table, paragraphs := found.Table(a.format)
	if a.format == render.Terminal {
		return a.printWith(table, paragraphs...)
	}
	err = a.print(table)
	a.note(lists.Map(slices.Concat(paragraphs...), render.Printable)...)
	return err
}

// checkTextTable also refuses a table that the next run would take for a text.
func (a *app) checkTextTable(flag, path string, l *texts.Library) error {
	if err := a.checkTable(flag, path, l.Paths...); err != nil {
		return err
	}
	if l.WouldRead(path) {
		return usageErrorf("%s %s would be read as a text next time; write it outside the folder of texts, or as .csv", flag, path)
	}
	return nil
}

// writeTextTables writes the frequencies of the leading words, and the distances,
// to those of the two files that are named.
func writeTextTables(ctx context.Context, result *pipeline.Result, tasks study.Attribution, frequencies, distances string, words int) error {
	if frequencies == "" && distances == "" {
		return nil
	}
	c, err := corpusstage.Corpus.Of(tasks.Corpus).From(result)
	if err == nil && frequencies != "" {
		wordByText := func(word, row int) float64 { return c.Known.Rows.At(row, word) }
		err = export.Matrix{Rows: c.Words[:min(words, len(c.Words))], Columns: texts.SliceNames(c.Known), At: wordByText}.Save(ctx, frequencies)
	}
	if err != nil || distances == "" {
		return err
	}
	table, err := attribute.Table.Of(tasks.Distances).From(result)
	if err != nil {
		return err
	}
	names := texts.Names(slices.Concat(c.Known.Titles, c.Unknown.Titles))
	return export.Matrix{Rows: names, Columns: names, At: table.At}.Save(ctx, distances)
}
