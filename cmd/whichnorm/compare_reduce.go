package main

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/intake"
	"whichnorm/internal/reduce/before"
	"whichnorm/study"
)

func (c *comparison) checkReductions() error {
	if err := study.CheckReductions(c.reductions, c.grid); err != nil {
		return usageErrorf("--reduce: %w", err)
	}
	for _, r := range c.reductions {
		if c.predict != "" && !before.PlacesNewRows(r.Method) {
			return usageErrorf("--reduce %s places only the rows that it was drawn from, so it cannot serve --predict; use pca or mds-classical", r)
		}
	}
	return nil
}

// describeMoves says of each reduction whether it moves the best p.
func (c *comparison) describeMoves(ctx context.Context) (lines []string, err error) {
	table, err := c.queryRun(ctx, `
		SELECT variant, distance_before, distance_after, score_before, score_after, gain FROM reduction_moves
		WHERE study = :study AND (SELECT count(DISTINCT p) FROM knn_scores WHERE study = :study) > 1 ORDER BY variant`)
	if err != nil {
		return nil, err
	}
	for _, row := range table.Rows {
		variant, from, to := row[0].String(), row[1].String(), row[2].String()
		unreduced, reduced := asPercent(row[3].Float()), asPercent(row[4].Float())
		if from == to {
			lines = append(lines, fmt.Sprintf("After %s the best l_p norm is still %s: %s, against %s on all columns.", variant, to, reduced, unreduced))
		} else {
			lines = append(lines, fmt.Sprintf("After %s the best l_p norm moves from %s (%s on all columns) to %s (%s), which leads it by %s; that lead is not tested.",
				variant, from, unreduced, to, reduced, asPoints(row[5].Float())))
		}
	}
	return lines, nil
}

// reductionLines tells of the moves, and of the columns that the best setting keeps.
func (s compareSummary) reductionLines() []string {
	if len(s.shape.Columns) == 0 {
		return s.moves
	}
	var names []string
	for _, name := range s.shape.Names {
		names = append(names, intake.Shown(name))
	}
	return append([]string{fmt.Sprintf("Fitted to all rows, %s keeps these columns: %s.", s.Leaders[0].Reduction, strings.Join(names, ", "))}, s.moves...)
}
