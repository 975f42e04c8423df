package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
)

func newStatusCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "status [STUDY]",
		Short: "Say which tasks a run would compute, and why",
		Long: `Lists each task of a study as cached, to run (with the reason), or waiting on
a task whose output is not known yet. It takes the flags of run, and computes,
downloads and stores nothing.`,
		Example: `  whichnorm status norms
  whichnorm status quick --p 1,2,3 --format csv`,
	}
	flags := addStudyFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		s, graph, err := a.buildStudy(command, args, flags)
		if err != nil {
			return err
		}
		options := a.pipelineOptions(s.Name)
		if options.Store, err = store.OpenReader(a.db); err == nil {
			defer options.Store.Close()
		} else if !errors.Is(err, store.ErrAbsent) {
			return err
		}
		statuses, err := pipeline.Status(graph, options)
		if err != nil {
			return err
		}
		return a.printStatus(s.Name, statuses)
	}
	return command
}

func (a *app) printStatus(study string, statuses []pipeline.NodeStatus) error {
	table, counts := render.NewTable("stage", "name", "state", "reason"), make(map[pipeline.State]int)
	for _, s := range statuses {
		table.Add(render.Text(s.Node.Stage()), render.Text(s.Node.Name()), render.Text(string(s.State)), render.Text(s.Reason))
		counts[s.State]++
	}
	if err := a.print(table); err != nil {
		return err
	}
	a.notef("%s: %d cached, %d to run, %d waiting", study, counts[pipeline.Cached], counts[pipeline.ToRun], counts[pipeline.Waiting])
	return nil
}
