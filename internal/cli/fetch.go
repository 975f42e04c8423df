package cli

import (
	"github.com/spf13/cobra"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/lists"
	"whichnorm/study"
)

func newFetchCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "fetch [DATASET...]",
		Short: "Download and check data sets",
		Long: `Downloads data sets, checks each against the catalog and stores it, so that
studies then run offline. With no names it takes the whole catalog. A set that is
stored already is not downloaded again.`,
		Example: `  whichnorm fetch sonar wine
  whichnorm fetch --mirror /data/mirror --skip gisette,miniboone
  whichnorm fetch --list`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return catalog.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	var skip []string
	addSkipFlag(command, &skip)
	list := command.Flags().Bool("list", false, "describe the sets, and download nothing")
	command.RunE = func(command *cobra.Command, names []string) error {
		if len(names) == 0 {
			names = lists.Map(catalog.Downloads(), func(e fetch.Entry) string { return e.Name })
		}
		if err := study.CheckSkip(skip, names); err != nil {
			return usageErrorf("--skip: %w", err)
		}
		entries, err := study.Entries(names, skip)
		if err != nil {
			return usageError{err}
		}
		if !*list {
			b := a.newBuilder()
			for _, entry := range entries {
				b.Fetch(entry)
			}
			if err := a.execute(command.Context(), "fetch", b.Graph, nil); err != nil {
				return err
			}
		}
		return a.print(describeEntries(entries))
	}
	return replayable(command)
}

func describeEntries(entries []fetch.Entry) *render.Table {
	table := render.NewTable("dataset", "rows", "columns", "tasks", "verified", "title", "licence")
	for _, e := range entries {
		table.Add(render.Text(e.Name), render.Int(e.Pin.Rows), render.Int(e.Pin.Columns), render.Int(e.Tasks()),
			render.Bool(e.Verified()), render.Text(e.Title), render.Text(e.Licence))
	}
	return table
}
