package main

import (
	"cmp"
	"errors"
	"fmt"

	"whichnorm/pipeline/task"
	"whichnorm/stages/attribute"
)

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

// optional lets an output be absent.
func optional[T any](value T, err error) (T, error) {
	if errors.Is(err, task.ErrNoOutput) {
		err = nil
	}
	return value, err
}
