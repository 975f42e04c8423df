package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/slurm"
)

// A usageError is a wrong call, which exits with status 2. Whatever cobra
// refuses before a command starts is one too.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// explain returns a failed command's exit status, and what to tell the user.
func (a *app) explain(command *cobra.Command, err error) (status int, message error) {
	_, wrongCall := errors.AsType[usageError](err)
	switch {
	case wrongCall || !a.started || namesNoColumn(command, err):
		return 2, fmt.Errorf("%w\nsee '%s --help'", err, command.CommandPath())
	case errors.Is(err, context.Canceled) && !errors.Is(err, slurm.ErrLeftJobs):
		return 1, errors.New("interrupted; finished work is stored, and the same command goes on from there")
	case strings.Contains(err.Error(), "no such table") || strings.Contains(err.Error(), "no such column"): // SQLite has no code for these.
		return 1, errors.Join(err, store.CheckFormat(a.db))
	}
	return 1, err
}

// namesNoColumn reports whether one of the command's flags named a column that the file
// lacks. Only the task that reads the file finds that out, and it may serve a study too.
func namesNoColumn(command *cobra.Command, err error) bool {
	before, _, found := strings.Cut(err.Error(), ": there is no column ")
	flag := before[strings.LastIndex(before, "-")+1:]
	return found && command.Flags().Lookup(flag) != nil
}
