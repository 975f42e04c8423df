package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/reduce"
	"whichnorm/internal/score"
	"whichnorm/pipeline/task"
	"whichnorm/stages/attribute"
	classifystage "whichnorm/stages/classify"
	copiesstage "whichnorm/stages/copies"
	"whichnorm/stages/load"
	"whichnorm/stages/narrow"
	"whichnorm/stages/rank"
	verdictstage "whichnorm/stages/verdict"
)

// Each function here gives a stored run's answer in sentences, the main one first.

func compareLines(run storedRun) ([]string, error) {
	findings, findingsErr := verdictstage.Findings.Of(storedStage("verdict")).From(run)
	read, readErr := load.Description.Of(storedStage("load")).From(run)
	measures, measuresErr := run.lines(`SELECT measure FROM verdicts WHERE study = :study`)
	shape, shapeErr := optional(narrow.Fitted.Of(storedStage("refit")).From(run))
	moves, movesErr := (&comparison{app: run.app, name: run.study}).describeMoves(run.ctx)
	if err := errors.Join(findingsErr, readErr, measuresErr, shapeErr, movesErr); err != nil {
		return nil, err
	}
	summary := compareSummary{Finding: findings[0], measure: score.Measure(measures[0]), read: read, shape: shape, moves: moves}
	plain := summary.Default
	about := fmt.Sprintf("The plain default is %s with %s and k = %d. Its %s is %s (95%% interval %s to %s).",
		plain.Distance, scalingPhrase(plain.Setting), plain.K, summary.measureName(), asPercent(plain.Score), asPercent(plain.Low), asPercent(plain.High))
	return slices.Concat([]string{summary.verdict(), about}, summary.context(), summary.reductionLines()), nil
}

func dimLines(run storedRun) ([]string, error) { return run.lines(dimensionAdvice) }

func rankLines(run storedRun) ([]string, error) {
	rows, err := rank.Methods.Of(storedStage("rank")).From(run)
	if err != nil {
		return nil, err
	}
	better := "higher"
	if rows[0].LowerIsBetter {
		better = "lower"
	}
	design := fmt.Sprintf("There are %d methods on %d data sets, and a %s score is better.", len(rows), rows[0].Datasets, better)
	return append(strings.Split(rankVerdict(rows), "\n"), design), nil
}

func attributeLines(run storedRun) ([]string, error) {
	var answer attributeAnswer
	var errs [4]error
	answer.best, errs[0] = attribute.Chosen.Of(storedStage("choose")).From(run)
	answer.verdict, errs[1] = attribute.Choice.Of(storedStage("choose")).From(run)
	answer.claims, errs[2] = optional(attribute.Claims.Of(storedStage("attribute")).From(run))
	errs[3] = run.parameters("corpus", &answer.options)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	var lines []string
	for _, claim := range answer.claims {
		if claim.Rank == 1 {
			claim.Text = cmp.Or(run.aliases[claim.Text], claim.Text)
			lines = append(lines, describeClaim(claim))
		}
	}
	if len(lines) > shownSettings {
		lines = append(lines[:shownSettings], fmt.Sprintf("There are %d more unknown texts.", len(lines)-shownSettings))
	}
	return append(lines, answer.howSure()...), nil
}

func classifyLines(run storedRun) ([]string, error) {
	found, err := classifystage.Findings.Of(storedStage("classify")).From(run)
	if err != nil {
		return nil, err
	}
	summary := classifySummary{found}
	return slices.Concat(strings.Split(summary.verdict(), "\n"), summary.context()), nil
}

func reduceLines(run storedRun) ([]string, error) {
	methods, methodsErr := run.lines(`SELECT method FROM reductions WHERE study = :study`)
	lines, linesErr := run.lines(`
		WITH r AS (SELECT * FROM reductions WHERE study = :study)
		SELECT printf('The method %s turns %,d columns into %,d', method, d, dims)
		       || iif(explained IS NULL, '', printf(', with %.1f%% of the variance', 100 * explained))
		       || iif(stress1 IS NULL, '', printf(', with a stress of %.3f, where 0 keeps every distance', stress1)) || '.' FROM r
		UNION ALL
		SELECT printf('On these same rows, the result gives %s an R² of %.3f.', target, r2) FROM r WHERE r2 IS NOT NULL`)
	if len(methods) > 0 && reduce.Method(methods[0]).ReadsLabels() {
		lines = append(lines, "The choice saw every row's label or target, so a score on these rows would be too high.")
	}
	return lines, errors.Join(methodsErr, linesErr)
}

// readingLines say what was read from a table. They leave out the reader's notes,
// which may quote cells.
func readingLines(run storedRun) ([]string, error) {
	read, readErr := optional(load.Description.Of(storedStage("load")).From(run))
	found, foundErr := optional(copiesstage.Summary.Of(storedStage("copies")).From(run))
	if err := errors.Join(readErr, foundErr); err != nil || len(read.Columns) == 0 {
		return nil, err
	}
	read.Notes = nil
	if run.command == "reduce" {
		found.Copies = 0 // They matter only to neighbours.
	}
	lines := load.Lines(read, found)
	if run.command == "classify" {
		for i, line := range lines {
			lines[i] = strings.Replace(line, "the column's median", "the mean of each split's training rows", 1)
		}
	}
	return lines, nil
}

// optional lets an output be absent.
func optional[T any](value T, err error) (T, error) {
	if errors.Is(err, task.ErrNoOutput) {
		err = nil
	}
	return value, err
}
