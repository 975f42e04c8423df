package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/study"
)

// addGridFlags adds the named flags among p, distance, k, scaling and ties. A list
// stays nil unless its flag is given, so grid.Over(defaults) completes the grid.
func addGridFlags(command *cobra.Command, grid *study.Grid, names ...string) {
	for _, name := range names {
		switch name {
		case "p":
			addListFlag(command, &grid.P, name, parseText, "exponents of l_p norms, such as 0.5,1,inf")
		case "distance":
			addListFlag(command, &grid.Named, name, parseText, "distances by name, such as cosine,l2")
			completeWith(command, name, append(metric.Names(), "l1", "l2", "linf")...)
		case "k":
			addListFlag(command, &grid.K, name, parseText, "numbers of neighbours, such as 3,11")
		case "scaling":
			addListFlag(command, &grid.Scalings, name, parseText, "any of "+strings.Join(scale.Names, ","))
			completeWith(command, name, scale.Names...)
		case "ties":
			addListFlag(command, &grid.Ties, name, parseText, "tie rules: shared, which ignores row order, or the paper's, published")
			completeWith(command, name, "shared", "published")
		default:
			panic("whichnorm: --" + name + " is no flag of a grid")
		}
	}
}

func addSkipFlag(command *cobra.Command, skip *[]string) {
	addListFlag(command, skip, "skip", func(name string) (string, error) { return name, nil }, "data sets to leave out")
}

// addStudyFlags makes a command take a study, and the flags that change one.
func addStudyFlags(command *cobra.Command) *study.Options {
	options := new(study.Options)
	addGridFlags(command, &options.Grid, "p", "distance", "k", "scaling", "ties")
	addSkipFlag(command, &options.Skip)
	command.Args = cobra.MaximumNArgs(1)
	command.ValidArgsFunction = cobra.FixedCompletions(study.Builtin(), cobra.ShellCompDirectiveDefault)
	return options
}

// loadStudy reads the study that a command's arguments name, or else quick.
func loadStudy(args []string) (*study.Study, error) {
	if len(args) == 0 {
		return study.Load("quick")
	}
	s, err := study.Load(args[0])
	if errors.Is(err, study.ErrUnknown) {
		return nil, usageError{err}
	}
	return s, err
}

// buildStudy loads a study and lays the command's flags over it.
func (a *app) buildStudy(command *cobra.Command, args []string, flags *study.Options) (*study.Study, *pipeline.Graph, error) {
	s, err := loadStudy(args)
	if err != nil {
		return nil, nil, err
	}
	if err := study.CheckSkip(flags.Skip, s.SetNames()); err != nil {
		return nil, nil, usageErrorf("--skip: %w", err)
	}
	if !command.Flags().Changed("seed") {
		a.seed = s.Seed
	}
	flags.Seed, flags.Mirror = a.seed, a.mirror
	graph, err := s.Build(*flags)
	if errors.Is(err, study.ErrUnusedList) {
		err = usageError{err}
	}
	return s, graph, err
}
