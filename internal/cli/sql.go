package cli

import (
	"github.com/spf13/cobra"

	"whichnorm/internal/present/query"
)

func newSQLCommand(a *app) *cobra.Command {
	var params query.Params
	command := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run a read-only SQL query on the results",
		Long: `Runs one SELECT statement on the stored results, also while a study is running.
It can neither change the database nor open another file. SQLite's math functions
are there. A parameter such as :k is NULL unless --param sets it.`,
		Example: `  whichnorm sql "SELECT name FROM sqlite_schema WHERE type = 'view'"
  whichnorm sql 'SELECT distance, avg(accuracy) FROM knn_scores WHERE k = :k GROUP BY 1' --param k=3`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if err := params.Check(query.Parameters(args[0])); err != nil {
				return usageError{err}
			}
			table, err := a.results().Query(command.Context(), args[0], params)
			if err != nil {
				return err
			}
			return a.print(table)
		},
	}
	command.Flags().Var(&params, "param", "set a parameter of the query; may be repeated")
	return command
}
