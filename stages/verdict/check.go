package verdict

import (
	"fmt"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// Checked holds the groups, unchanged. A search that reads them waits for the check.
var Checked = task.NewPort[dataset.Groups]("groups")

// Check refuses a data set on which no settings can be compared.
type Check struct {
	Labels task.Input[dataset.Labels]
	Groups task.Input[dataset.Groups] // Optional.
	K      int                        // The largest that must fit.
}

func (Check) Stage() string { return "check" }

// Run checks the rows, groups and classes.
func (c Check) Run(ctx *task.Context) error {
	in := ctx.Reader()
	labels := c.Labels.Read(in)
	groups := c.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	if len(labels) == 0 {
		return fmt.Errorf("there are no classes to tell apart; name their column with %w", option.Label)
	}
	for _, label := range labels {
		if err := vote.CheckK(c.K, len(label.ClassOf), groups); err != nil {
			return err
		}
		if len(label.Classes) < 2 {
			return fmt.Errorf("every row has the class %q, so there is nothing to tell apart; name another column than %s with %w",
				label.Classes[0], label.Name, option.Label)
		}
	}
	Checked.Put(ctx, groups)
	return nil
}
