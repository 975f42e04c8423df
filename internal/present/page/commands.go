package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/report"
	"whichnorm/sql/answers"
	"whichnorm/sql/reports"
)

// commandPages says what each command's page shows.
// The page is for sharing, so no table here has a row for each row of the data.
var commandPages = map[string]commandLayout{
	"neighbors": {},
	"compare": {
		question: "Which distance, scaling and k suit this table, and is the gain real?", verdict: sentencesOf(answer.ReadCompare),
		figures: []string{"compare-curves"}, further: []string{"compare-columns", "compare-predicted"},
		tables: []string{"compare-best", "compare-reduction", "compare-confusion", "compare-holdout"},
	},
	"dim": {
		question: "In how many directions do these rows really vary?", verdict: sentencesOf(answer.ReadDimension),
		figures: []string{"dimension-spectrum"},
		tables:  []string{"dim-rounded"},
	},
	"rank": {
		question: "Which method ranks first, and do the methods differ?", verdict: sentencesOf(answer.ReadRank),
		figures: []string{"rank-diagram"},
		tables:  []string{"rank-methods"},
	},
	"attribute": {
		question: "Which distance tells these authors apart, and who wrote what?", verdict: sentencesOf(answer.ReadAttribute),
		figures: []string{"attribute-distances", "attribute-settings"},
		tables:  []string{"attribute-unknown", "attribute-settings"},
	},
	"classify": {
		question: "Does the Lorentzian classifier beat the standard methods here?", verdict: sentencesOf(answer.ReadClassify),
		figures: []string{"lorentzian-scores"},
		tables:  []string{"classify-scores", "classify-tests", "lorentzian-pairs"},
	},
	"reduce": {
		question: "How much of this table do fewer columns keep?", verdict: sentencesOf(answer.ReadReduce),
		figures: []string{"reduction-map", "reduction-tree", "reduction-selection", "reduction-pareto", "reduction-degrees", "reduction-groups", "reduction-scree"},
		tables: []string{
			"reduction-summary", "reduction-components", "reduction-groups", "reduction-selection", "reduction-pareto", "reduction-degrees", "reduction-mds",
		},
	},
}

type commandLayout struct {
	question string
	verdict  func(context.Context, answer.Run) ([]string, error) // Nil for a command without a page.
	figures  []string                                            // The first of these reports that can be drawn is shown.
	further  []string                                            // So is each of these that can.
	tables   []string                                            // Built-in reports, or else queries of sql/answers.
}

// Figures returns the reports that may draw a command's result, the preferred one first.
func Figures(command string) []reports.Report { return report.Named(commandPages[command].figures...) }

// sentencesOf words a stored run's answer as the command itself does.
func sentencesOf[T interface{ Sentences() []string }](read func(context.Context, answer.Run) (T, error)) func(context.Context, answer.Run) ([]string, error) {
	return func(ctx context.Context, run answer.Run) ([]string, error) {
		found, err := read(ctx, run)
		if err != nil {
			return nil, err
		}
		return found.Sentences(), nil
	}
}

// readingLines say what was read from a table.
func readingLines(ctx context.Context, run answer.Run, command string) ([]string, error) {
	read, err := answer.ReadReading(ctx, run)
	if err != nil || read == nil {
		return nil, err
	}
	switch command {
	case "reduce":
		read.Copies, read.Time = 0, intake.TimeUse{} // They matter only to neighbours.
	case "classify":
		return read.Lines(intake.TrainingMean), nil
	}
	return read.Lines(intake.ColumnMedian), nil
}

// commandPage shows one call of a command, under the base name of its file.
func (r Run) commandPage(ctx context.Context, command string) (*Page, error) {
	layout := commandPages[command]
	if layout.verdict == nil {
		return nil, fmt.Errorf("%s %w", command, ErrNoPage)
	}
	if !r.Complete {
		return nil, fmt.Errorf("%q never finished, so it has no page; run it again", r.Study)
	}
	db, err := r.source.Open()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	run := answer.Run{DB: db, Study: r.Study}
	if run.Aliases, err = answer.ReadAliases(ctx, run); err != nil {
		return nil, err
	}
	r.aliases = run.Aliases
	verdict, verdictErr := layout.verdict(ctx, run)
	reading, readingErr := readingLines(ctx, run, command)
	choices, cautions, notesErr := answer.ReadChoices(ctx, run)
	if err := errors.Join(verdictErr, readingErr, notesErr); err != nil {
		return nil, fmt.Errorf("%q: %w; run it again", r.Study, err)
	}
	exhibits, exhibitsErr := layout.exhibits(ctx, r)
	provenance, provenanceErr := r.provenance(ctx, false)
	provenance.Lines = append(choices, reading...)
	return &Page{
		Command: command, Title: r.Dataset, Question: layout.question, Verdict: verdict, Warnings: cautions,
		Sections: []Section{{ID: "results", Title: "Results", Exhibits: exhibits}, provenance},
	}, errors.Join(exhibitsErr, provenanceErr)
}

// mostRows is the longest table of a command that is shown whole.
const mostRows = 500

// exhibits returns the figures, and then the tables.
func (l commandLayout) exhibits(ctx context.Context, run Run) (exhibits []Exhibit, err error) {
	for i, name := range slices.Concat(l.figures, l.further) {
		if len(exhibits) > 0 && i < len(l.figures) {
			continue
		}
		results, err := run.results(ctx, report.Named(name))
		if err != nil {
			return nil, err
		}
		if len(results) > 0 {
			if exhibit := run.exhibit(ctx, results[0], false); exhibit.Figure.Panels != nil {
				exhibits = append(exhibits, exhibit)
			}
		}
	}
	chosen := report.Named(l.tables...)
	for i, name := range l.tables {
		if chosen[i].SQL == "" {
			chosen[i].SQL = answers.Query(name)
		}
	}
	results, err := run.results(ctx, chosen)
	for _, result := range results {
		if result.Table = result.Table.Without("study", "dataset", "task"); strings.HasPrefix(result.Name, "reduction-") {
			result.Table = result.Table.Without("variant") // It repeats the method.
		}
		exhibit := tableExhibit(result, run.shownSQL(result.SQL))
		// A page is read without its database, so it holds its whole answer.
		exhibit.Whole = len(result.Table.Rows) <= mostRows || result.Name == "attribute-unknown"
		if result.Name == "compare-confusion" {
			asMatrix(&exhibit)
		}
		if len(exhibits) > 0 && exhibits[0].Report == result.Name {
			exhibit.Figure, exhibits = exhibits[0].Figure, exhibits[1:]
		}
		exhibits = append(exhibits, exhibit)
	}
	return exhibits, err
}
