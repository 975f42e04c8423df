package cli

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

// app holds the flags that every command takes, and where output goes.
type app struct {
	db      string
	format  render.Format
	mirror  string
	jobs    int
	seed    uint64
	memory  byteSize
	cluster clusterFlags

	arguments []string       // As they were typed.
	command   *cobra.Command // The one that runs.
	ranStudy  string         // Of the run that it has made, if ranNumber is above 0.
	ranNumber int64
	// intercept, if set, takes a command's graph instead of running it.
	intercept func(graph *pipeline.Graph) error

	logLevel, logFormat string
	log                 zerolog.Logger
	stdout              io.Writer
	started             bool // The call was well formed, and a command is running.
}

func newApp() *app {
	return &app{stdout: standardOutput(), log: zerolog.Nop(), arguments: os.Args[1:], memory: pipeline.DefaultMemory}
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "whichnorm",
		Short: "Which distance should nearest-neighbour methods use, and is the difference real?",
		Long: `whichnorm compares distances for nearest-neighbour methods, on published data
sets and on your own. Results are cached in one SQLite file, so a rerun computes
only what changed, and every report is a SQL query on that file.`,
		Example: `  whichnorm compare cells.csv --label kind
  whichnorm run quick
  whichnorm report
  whichnorm sql 'SELECT * FROM knn_scores LIMIT 5' --format csv`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.db, "db", "results.db", "the `FILE` that stores results")
	flags.Var(&a.format, "format", "table, csv, json, markdown or latex")
	flags.StringVar(&a.mirror, "mirror", "", "read downloads from `DIR` or a URL, as HOST/URL-PATH, instead of the network")
	flags.IntVar(&a.jobs, "jobs", 0, "use `N` threads (default: every core)")
	flags.Uint64Var(&a.seed, "seed", 1, "the random seed `N`; replaces a study's own")
	flags.Var(&a.memory, "memory", "what tasks running side by side may use; a larger task runs alone")
	flags.StringVar(&a.logLevel, "log-level", "", "debug, info, warn or error; at `LEVEL` info every task is logged (default warn, or info for JSON)")
	flags.StringVar(&a.logFormat, "log-format", "text", "log as `text` or json")
	a.cluster.add(root)
	completeWith(root, "format", render.FormatNames()...)
	completeWith(root, "log-level", "debug", "info", "warn", "error")
	completeWith(root, "log-format", "text", "json")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Analyse your own table or texts:", []*cobra.Command{
			newCompareCommand(a), newPredictCommand(a), newNeighborsCommand(a), newDimCommand(a), newReduceCommand(a), newAttributeCommand(a), newRankCommand(a), newClassifyCommand(a),
		}},
		{"Run a study, or reproduce a paper:", []*cobra.Command{newRunCommand(a), newStatusCommand(a), newFetchCommand(a)}},
		{"Read the results:", []*cobra.Command{newReportCommand(a), newSQLCommand(a), newHTMLCommand(a), newDiffCommand(a)}},
		{"Look after the store and the cluster:", []*cobra.Command{newVerifyCommand(a), newGCCommand(a), newWorkerCommand(a)}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	showHelp := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		// Every command takes the cluster's flags, but only one that searches uses them, and gc tidies their folder.
		for _, name := range []string{"executor", "sbatch", "shared", "shard-time"} {
			flags.Lookup(name).Hidden = !slices.Contains([]string{"compare", "neighbors", "dim", "attribute", "run"}, command.Name()) && (command.Name() != "gc" || name != "shared")
		}
		showHelp(command, args)
	})
	return root
}

// start checks and applies the common flags.
func (a *app) start(command *cobra.Command, _ []string) error {
	if err := cmp.Or(command.ValidateRequiredFlags(), command.ValidateFlagGroups(), a.startLog(), a.cluster.check()); err != nil {
		return err
	}
	if a.db == "" {
		return usageErrorf("--db needs the name of a file")
	}
	if command.Flags().Changed("jobs") {
		if a.jobs < 1 || a.jobs > maxJobs {
			return usageErrorf("--jobs %d: use a number from 1 to %d", a.jobs, maxJobs)
		}
		runtime.GOMAXPROCS(a.jobs)
	}
	a.command, a.started = command, true
	return nil
}

const maxJobs = 4096

// print writes a table to standard output, as --format asks.
func (a *app) print(table *render.Table) error { return table.Write(a.stdout, a.format) }

// version is the module's version, which names the commit in a build from a clone.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
