package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"whichnorm/study"
)

// afterRunFlags holds functions that see every command, and may call addAfterRun on it.
var afterRunFlags []func(*app, *cobra.Command)

// An afterRun is a flag that names a file to be made from a command's stored results.
type afterRun struct {
	flag, usage string
	check       func(path string) error // Of the name alone.
	write       func(ctx context.Context, study, path string) error
}

// addAfterRun gives the flag to a command that takes one file or folder. The path is
// checked before the command's work, and written once that has succeeded.
func (a *app) addAfterRun(command *cobra.Command, after afterRun) {
	path := command.Flags().String(after.flag, "", after.usage)
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed(after.flag) {
			return run(command, args)
		}
		if err := cmp.Or(after.check(*path), a.checkOutput("--"+after.flag, *path, args...)); err != nil {
			return err
		}
		if slices.ContainsFunc(otherValues(command, after.flag), func(other string) bool { return sameFile(*path, other) }) {
			return usageErrorf("--%s %s: another flag names that file; choose another name", after.flag, *path)
		}
		if err := run(command, args); err != nil {
			return err
		}
		return after.write(command.Context(), runName(command, &study.File{Path: args[0]}), *path)
	}
}

// otherValues returns the values of a command's other flags that may name a file, to
// read it or to write it.
func otherValues(command *cobra.Command, own string) (values []string) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = append(values, list.GetSlice()...)
		} else if flag.Name != own && flag.Value.Type() == "string" && flag.Changed {
			values = append(values, flag.Value.String())
		}
	})
	return values
}
