package score

import (
	"fmt"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/sys/option"
)

// Check refuses a table on which no settings can be compared. A row that has fewer than k
// rows outside its group gets the votes of them all.
func Check(labels dataset.Labels, groups dataset.Groups, k int) error {
	if len(labels) == 0 {
		return fmt.Errorf("there are no classes to tell apart; name their column with %w", option.Label)
	}
	switch rows := len(labels[0].ClassOf); {
	case rows < 2:
		return fmt.Errorf("leaving one row out needs at least 2 rows, and the table has %d", rows)
	case k > rows-1:
		return fmt.Errorf("k = %d, but each row has only %d other rows to vote for it; use a %w of %d or less", k, rows-1, option.K, rows-1)
	case len(groups) > 0 && slices.Min(groups) == slices.Max(groups):
		return fmt.Errorf("all %d rows are in one group, so none may vote for another; use another %w column, or %s if the rows are copies",
			rows, option.Group, option.Duplicates.With("keep"))
	}
	for _, label := range labels {
		if label.Numeric() && slices.Min(label.Values) == slices.Max(label.Values) {
			return fmt.Errorf("every row has the value %v, so there is nothing to predict; name another column than %s with %w",
				label.Values[0], label.Name, option.Target)
		}
		if !label.Numeric() && len(label.Classes) < 2 {
			return fmt.Errorf("every row has the class %q, so there is nothing to tell apart; name another column than %s with %w",
				label.Classes[0], label.Name, option.Label)
		}
	}
	return nil
}
