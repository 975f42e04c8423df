package classify

import (
	"strings"

	"whichnorm/pipeline/task"
)

// Unmatched tells of subsets that name no data set. A misspelt name would
// otherwise leave its set whole, unnoticed.
type Unmatched struct{ Names []string }

func (Unmatched) Stage() string { return "classify" }

func (u Unmatched) Run(ctx *task.Context) error {
	ctx.Notef("[classify.rows] has no effect for %s: the study has no data set of that name", strings.Join(u.Names, ", "))
	return nil
}
