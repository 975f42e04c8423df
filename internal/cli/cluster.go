package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/memory"
	"whichnorm/pipeline"
	"whichnorm/pipeline/slurm"
	"whichnorm/pipeline/task"
	"whichnorm/stages/neighbors"
)

// workerSpecs are the subtasks that go to a cluster.
var workerSpecs = slurm.Specs{neighbors.ShardSpec{}}

// clusterFlags say how searches are cut up, and where the pieces run.
type clusterFlags struct {
	executor, shared string
	sbatch           []string
	shardTime        time.Duration
}

func (c *clusterFlags) add(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&c.executor, "executor", "local", "`WHERE` searches run: local, or slurm for job arrays")
	flags.StringArrayVar(&c.sbatch, "sbatch", nil, "`OPTIONS` for sbatch, such as '--partition=short --time=30'; may be repeated")
	flags.StringVar(&c.shared, "shared", "", "a `DIR` that Slurm's nodes can write (default: the database's)")
	flags.DurationVar(&c.shardTime, "shard-time", 0, "cut searches into shards of about this `TIME` on one core, such as 5m (default: by their size)")
	completeWith(root, "executor", "local", "slurm")
}

func (c *clusterFlags) check() (err error) {
	switch {
	case c.executor != "local" && c.executor != "slurm":
		return usageErrorf("--executor %s: use local or slurm", c.executor)
	case c.executor == "slurm" && !slurm.Supported:
		return usageErrorf("--executor slurm: Slurm does not run on Windows; run on the cluster's login node, or leave the flag out")
	case c.executor == "local" && c.sbatch != nil:
		return usageErrorf("--sbatch needs --executor slurm")
	case c.shardTime < 0:
		return usageErrorf("--shard-time %s: use a time above 0, such as 30s", c.shardTime)
	}
	if c.sbatch, err = slurm.SplitOptions(c.sbatch); err != nil {
		return usageErrorf("--sbatch: %w", err)
	}
	return nil
}

func (c *clusterFlags) sharding() task.Sharding {
	return task.Sharding{Time: c.shardTime, Spread: c.executor == "slurm"}
}

// folder returns where a store's jobs keep their files.
func (c *clusterFlags) folder(s *store.Store) (string, error) {
	if c.shared == "" {
		return s.Path() + ".slurm", nil
	}
	return filepath.Abs(filepath.Join(c.shared, fmt.Sprintf("%s-%.8s.slurm", filepath.Base(s.Path()), store.Sum([]byte(s.Path())))))
}

// run runs a graph where the flags say, and adds a note on what the cluster did.
// The command has the turn for its work, and so that folder to itself.
func (c *clusterFlags) run(ctx context.Context, graph *pipeline.Graph, options pipeline.Options, work store.Digest, notes *[]string) (*pipeline.Result, error) {
	if c.executor == "local" {
		return pipeline.Run(ctx, graph, options)
	}
	folder, folderErr := c.folder(options.Store)
	program, programErr := os.Executable()
	if err := errors.Join(slurm.Check(), folderErr, programErr); err != nil {
		return nil, err
	}
	folder = filepath.Join(folder, string(work))
	cluster, err := slurm.Open(slurm.Config{Folder: folder, Program: program, Options: c.sbatch, Specs: workerSpecs})
	if err != nil {
		return nil, err
	}
	options.Executor = cluster
	result, err := pipeline.Run(ctx, graph, options)
	if submitted, adopted := cluster.Submitted.Load(), cluster.Adopted.Load(); submitted+adopted > 0 {
		*notes = append(*notes, fmt.Sprintf("slurm: %d shards submitted, %d adopted, %d retried", submitted, adopted, cluster.Retried.Load()))
	} else if err == nil && result.Computed > 0 {
		*notes = append(*notes, "slurm: nothing was submitted, since no search was left that is long enough to cut up; --shard-time sets that length")
	}
	if closeErr := cluster.Close(err == nil); closeErr != nil {
		err = errors.Join(err, closeErr)
	}
	if err == nil {
		result.Executor = pipeline.Local{} // For a lost output that the command goes on to read.
	}
	return result, err
}

func newWorkerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "worker ARRAY-FOLDER INDEX",
		Short:   "Run one shard; the jobs of --executor slurm call this",
		Example: `  whichnorm worker results.db.slurm/COMMAND/arrays/NAME 0`,
		Hidden:  true,
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			index, err := strconv.Atoi(args[1])
			if err != nil {
				return usageErrorf("%q is no index of an array's task", args[1])
			}
			memory.Available()
			err = slurm.Work(command.Context(), args[0], index, workerSpecs, a.pipelineOptions("").CodeHash)
			if errors.Is(err, context.Canceled) {
				return errors.New("this shard was stopped; if its time ran out, give it more with --sbatch=--time=..., or lower --shard-time")
			}
			return err
		},
	}
}
