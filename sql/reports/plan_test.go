package reports

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/present/query"
)

// Without statistics a plan does not depend on the rows, so an empty database shows it.
func TestTheScoresOfOneStudyAreSoughtAndNotScanned(t *testing.T) {
	db, err := query.Open(emptyDatabase(t).path)
	check(t, err)
	defer db.Close()
	for _, view := range []string{"knn_scores", "verdicts", "rankings", "confusion", "files", "friedman", "concentration", "dimensions", "reductions"} {
		plan, err := db.Query(t.Context(), fmt.Sprintf("EXPLAIN QUERY PLAN SELECT * FROM %s WHERE study = :study", view), nil)
		check(t, err)
		for _, row := range plan.Rows {
			if step := row[slices.Index(plan.Columns, "detail")].String(); strings.HasPrefix(step, "SCAN") || strings.Contains(step, "AUTOMATIC") {
				t.Errorf("%s reads other studies' rows: %s", view, step)
			}
		}
	}
}
