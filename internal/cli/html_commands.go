package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/page"
	"whichnorm/sql/answers"
)

// commandPages says what each command's page shows beside the figure of its --plot.
// The page is for sharing, so no table here has a row for each row of the data.
var commandPages = map[string]commandLayout{
	"compare": {
		question: "Which distance, scaling and k suit this table, and is the gain real?", verdict: sentencesOf(answer.ReadCompare),
		tables: []string{"compare-best", "compare-reduction", "compare-confusion", "compare-holdout"},
	},
	"dim": {
		question: "In how many directions do these rows really vary?", verdict: sentencesOf(answer.ReadDimension),
		tables: []string{"dim-rounded"},
	},
	"rank": {
		question: "Which method ranks first, and do the methods differ?", verdict: sentencesOf(answer.ReadRank),
		tables: []string{"rank-methods"},
	},
	"attribute": {
		question: "Which distance tells these authors apart, and who wrote what?", verdict: attributeLines,
		tables: []string{"attribute-unknown", "attribute-settings"},
	},
	"classify": {
		question: "Does the Lorentzian classifier beat the standard methods here?", verdict: sentencesOf(answer.ReadClassify),
		tables: []string{"classify-scores", "classify-tests", "lorentzian-pairs"},
	},
	"reduce": {
		question: "How much of this table do fewer columns keep?", verdict: sentencesOf(answer.ReadReduce),
		tables: []string{
			"reduction-summary", "reduction-components", "reduction-groups", "reduction-selection", "reduction-pareto", "reduction-degrees", "reduction-mds",
		},
	},
}

type commandLayout struct {
	question string
	verdict  func(storedRun) ([]string, error)
	tables   []string // Built-in reports, or else queries of sql/answers.
}

// sentencesOf words a stored run's answer as the command itself does.
func sentencesOf[T interface{ Sentences() []string }](read func(context.Context, answer.Run) (T, error)) func(storedRun) ([]string, error) {
	return func(run storedRun) ([]string, error) {
		found, err := read(run.ctx, answer.Run{DB: run.db, Study: run.study})
		if err != nil {
			return nil, err
		}
		return found.Sentences(), nil
	}
}

// attributeLines calls the unknown texts by their aliases.
func attributeLines(run storedRun) ([]string, error) {
	found, err := answer.ReadAttribute(run.ctx, answer.Run{DB: run.db, Study: run.study})
	for i, claim := range found.Claims {
		found.Claims[i].Text = cmp.Or(run.aliases[claim.Text], claim.Text)
	}
	return found.Sentences(), err
}

// readingLines say what was read from a table.
func readingLines(run storedRun) ([]string, error) {
	read, err := answer.ReadReading(run.ctx, answer.Run{DB: run.db, Study: run.study})
	if err != nil || read == nil {
		return nil, err
	}
	switch run.command {
	case "reduce":
		read.Copies, read.Time = 0, intake.TimeUse{} // They matter only to neighbours.
	case "classify":
		return read.Lines(intake.TrainingMean), nil
	}
	return read.Lines(intake.ColumnMedian), nil
}

// commandPage shows one call of a command, under the base name of its file.
func commandPage(run storedRun) (*page.Page, error) {
	layout, has := commandPages[run.command]
	if !has {
		return nil, usageErrorf("%s has no page; compare, dim, rank, attribute, classify and reduce do", run.command)
	}
	if !run.complete {
		return nil, fmt.Errorf("%q never finished, so it has no page; run it again", run.study)
	}
	if err := run.hideFolders(); err != nil {
		return nil, err
	}
	verdict, verdictErr := layout.verdict(run)
	reading, readingErr := readingLines(run)
	if err := errors.Join(verdictErr, readingErr); err != nil {
		return nil, fmt.Errorf("%q: %w; run it again", run.study, err)
	}
	exhibits, exhibitsErr := layout.exhibits(run, commandFigures[run.command].reports)
	provenance, provenanceErr := run.provenance(false)
	provenance.Lines = reading
	return &page.Page{
		Command: run.command, Title: run.dataset, Question: layout.question, Verdict: verdict,
		Sections: []page.Section{{ID: "results", Title: "Results", Exhibits: exhibits}, provenance},
	}, errors.Join(exhibitsErr, provenanceErr)
}

// exhibits returns the first of the figures that can be drawn, and then the tables.
func (l commandLayout) exhibits(run storedRun, figures []string) (exhibits []page.Exhibit, err error) {
	for _, name := range figures {
		results, err := run.results(builtIn(name))
		if err != nil {
			return nil, err
		}
		if len(results) > 0 {
			if exhibit := run.exhibit(results[0], false); exhibit.SVG != nil {
				exhibits = append(exhibits, exhibit)
				break
			}
		}
	}
	chosen := builtIn(l.tables...)
	for i, name := range l.tables {
		if chosen[i].SQL == "" {
			chosen[i].SQL = answers.Query(name)
		}
	}
	results, err := run.results(chosen)
	for _, result := range results {
		if result.table = result.table.Without("study", "dataset", "task"); strings.HasPrefix(result.Name, "reduction-") {
			result.table = result.table.Without("variant") // It repeats the method.
		}
		exhibit := tableExhibit(result, run.shownSQL(result.SQL))
		if len(exhibits) > 0 && exhibits[0].Report == result.Name {
			exhibit.SVG, exhibits = exhibits[0].SVG, exhibits[1:]
		}
		exhibits = append(exhibits, exhibit)
	}
	return exhibits, err
}
