package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

func init() { register(newDiffCommand) }

func newDiffCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [BEFORE [AFTER]]",
		Short: "Say which results moved between two runs or databases, and why",
		Long: `Compares every stored result of two runs, and traces each difference to the file,
parameter or code that caused it. BEFORE and AFTER are each a run's number, a study's
name (its current run) or a database (the current run of each of its studies).

  no arguments   the latest run, against the one before it of the same study
  one study      its current run, against the one before
  one number     that run, against its study's current run
  one database   that database, against --db

A terminal gets a summary for each column. --all, CSV and JSON list every value.`,
		Example: `  whichnorm diff
  whichnorm diff 3 5 --all
  whichnorm diff 'compare old.csv' 'compare new.csv'
  whichnorm diff laptop.db cluster.db --format csv`,
		Args: cobra.MaximumNArgs(2),
	}
	all := command.Flags().Bool("all", false, "list every value that moved, and every row that came or went")
	command.RunE = func(command *cobra.Command, args []string) error {
		stores := openStores{main: a.db, open: make(map[string]*store.Store)}
		defer stores.close()
		pairs, err := stores.pairs(args)
		if err != nil {
			return err
		}
		return a.diff(command.Context(), pairs, *all || a.format.ForPrograms())
	}
	return command
}

// movement is one change, with its task.
type movement struct {
	study string
	task  *pipeline.TaskDiff
	store.Change
}

// amount returns after less before, or NaN where either is no number.
func (m movement) amount() float64 { return number(m.After) - number(m.Before) }

func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}

func valueCell(value any) render.Cell {
	switch value := value.(type) {
	case nil:
		return render.Null()
	case int64:
		return render.Int(value)
	case float64:
		return render.Real(value)
	}
	return render.Text(fmt.Sprint(value))
}

func (a *app) diff(ctx context.Context, pairs []runPair, listAll bool) error {
	var movements []movement
	for _, pair := range pairs {
		diffs, err := pipeline.Diff(ctx, pair.before.stored(), pair.after.stored())
		if err != nil {
			return err
		}
		count := len(movements)
		for i := range diffs {
			for _, change := range diffs[i].Changes {
				movements = append(movements, movement{cmp.Or(pair.after.Study, pair.before.Study), &diffs[i], change})
			}
		}
		a.notef("%s -> %s: %d differences", pair.before, pair.after, len(movements)-count)
	}
	switch {
	case len(movements) == 0 && !a.format.ForPrograms():
		_, err := fmt.Fprintln(a.stdout, "No result moved.")
		return err
	case listAll:
		return a.print(listMovements(movements))
	}
	if err := a.print(summarizeMovements(movements)); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	return a.print(countCauses(movements))
}

func listMovements(movements []movement) *render.Table {
	table := render.NewTable("study", "stage", "name", "table", "row", "column", "kind", "before", "after", "change", "cause")
	table.Context = []string{"study", "stage", "table", "kind", "cause"}
	for _, m := range movements {
		table.Add(render.Text(m.study), render.Text(m.task.Stage), render.Text(m.task.Name), render.Text(m.Table), render.Text(m.Row), render.Text(m.Column),
			render.Text(string(m.Kind)), valueCell(m.Before), valueCell(m.After), render.Real(m.amount()), render.Text(strings.Join(m.task.Causes, "; ")))
	}
	return table
}

// summarizeMovements gives each column one line, with its largest move.
func summarizeMovements(movements []movement) *render.Table {
	groups := make(map[[3]string][]movement)
	for _, m := range movements {
		key := [3]string{m.study, m.Table, cmp.Or(m.Column, "(rows "+string(m.Kind)+")")}
		groups[key] = append(groups[key], m)
	}
	table := render.NewTable("study", "table", "column", "count", "largest change", "from", "to", "at")
	table.Title, table.Context = "What moved (--all lists every value)", []string{"study"}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		m := slices.MaxFunc(groups[key], func(a, b movement) int { return cmp.Compare(math.Abs(a.amount()), math.Abs(b.amount())) })
		table.Add(render.Text(key[0]), render.Text(key[1]), render.Text(key[2]), render.Int(len(groups[key])),
			render.Real(m.amount()), valueCell(m.Before), valueCell(m.After), render.Text(strings.TrimSpace(m.task.Name+" "+m.Row)))
	}
	return table
}

func countCauses(movements []movement) *render.Table {
	counts := make(map[string]int)
	for _, m := range movements {
		for _, cause := range m.task.Causes {
			counts[cause]++
		}
	}
	table := render.NewTable("cause", "differences")
	table.Title = "Why"
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		table.Add(render.Text(cause), render.Int(counts[cause]))
	}
	return table
}
