package main

import (
	"errors"
	"fmt"
	"strings"

	"whichnorm/internal/page"
	"whichnorm/sql/reports"
)

// commandPages says what each command's page shows beside the figure of its --plot.
// The page is for sharing, so no table here has a row for each row of the data.
var commandPages = map[string]commandLayout{
	"compare": {
		question: "Which distance, scaling and k suit this table, and is the gain real?", verdict: compareLines,
		tables: []string{"settings", "compare-reduction", "compare-confusion", "holdout"},
	},
	"dim": {
		question: "In how many directions do these rows really vary?", verdict: dimLines,
		tables: []string{"estimates"},
	},
	"rank": {
		question: "Which method ranks first, and do the methods differ?", verdict: rankLines,
		tables: []string{"ranks"},
	},
	"attribute": {
		question: "Which distance tells these authors apart, and who wrote what?", verdict: attributeLines,
		tables: []string{"attribute-unknown", "attribute-settings"},
	},
	"classify": {
		question: "Does the Lorentzian classifier beat the standard methods here?", verdict: classifyLines,
		tables: []string{"scores", "tests", "lorentzian-pairs"},
	},
	"reduce": {
		question: "How much of this table do fewer columns keep?", verdict: reduceLines,
		tables: []string{
			"reduction-summary", "reduction-components", "reduction-groups", "reduction-selection", "reduction-pareto", "reduction-degrees", "reduction-mds",
		},
	},
}

type commandLayout struct {
	question string
	verdict  func(storedRun) ([]string, error)
	tables   []string // Built-in reports, or those of pageQueries.
}

// pageQueries are the tables that the commands print themselves, and no report gives.
var pageQueries = map[string]string{
	"settings": `-- the best settings
-- Scores are leave-one-out. ` + "`low` and `high`" + ` bound them at 95%, and ` + "`gain`" + ` is over the plain default.
SELECT rank, variant AS reduction, distance, scaling, k, score,
       iif(measure = 'accuracy', ci_low, score_low) AS low, iif(measure = 'accuracy', ci_high, score_high) AS high,
       gain, iif(is_default, 'plain default', NULL) AS note
FROM rankings JOIN knn_scores USING (study, dataset, variant, task, scaling, distance, k, ties)
WHERE study = :study AND (rank <= 10 OR is_default) ORDER BY rank;`,
	"holdout": `-- the best setting's scores on the new rows that have a class
SELECT n, accuracy, balanced_accuracy, macro_f1 FROM holdout_scores WHERE study = :study;`,
	"estimates": `-- the dimension by each estimator
SELECT estimator, iif(position <= 4, CAST(value AS INTEGER), round(value, 2)) AS value, meaning, note
FROM dimensions JOIN dimension_estimators USING (estimator) WHERE study = :study ORDER BY position;`,
	"ranks": `-- each method against the best
-- A higher mean rank is better. Wins and losses count data sets.
SELECT method, mean_rank, mean_score, tied_with_best, wins, losses, wilcoxon_p, holm_p
FROM method_ranks WHERE study = :study ORDER BY position;`,
	"scores": `-- each classifier's accuracy on the test rows
-- Nested tuning picks pairs of columns on the training rows, published tuning picks
-- them on the test rows, and "all" uses every column.
SELECT method, tuning, accuracy, sd FROM classifier_scores
WHERE study = :study ORDER BY tuning = 'published', accuracy DESC, method, tuning;`,
	"tests": `-- the Lorentzian classifier's gain over each rival
-- The intervals are at 95%. Unlike the verdict's, these p-values do not allow for
-- there being several rivals. Wins and losses count splits.
SELECT tuning, rival, rival_tuning, gain, ci_low, ci_high, p_value, wins, losses
FROM classifier_tests WHERE study = :study ORDER BY tuning, gain, rival;`,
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
		if sql, own := pageQueries[name]; own {
			chosen[i] = reports.Report{Name: name, SQL: sql}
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
