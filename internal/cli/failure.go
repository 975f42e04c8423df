package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/mattn/go-sqlite3"
	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/slurm"
	"whichnorm/study"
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
	badSQL, _ := errors.AsType[sqlite3.Error](err)
	switch {
	case wrongCall || !a.started || namesNoColumn(command, err):
		return 2, fmt.Errorf("%w\nsee '%s --help'", err, command.CommandPath())
	case errors.Is(err, context.Canceled) && !errors.Is(err, slurm.ErrLeftJobs):
		return 1, errors.New("interrupted; finished work is stored, and the same command goes on from there")
	case badSQL.Code == sqlite3.ErrError: // Such as a table that a newer format lacks.
		return 1, errors.Join(err, store.CheckFormat(a.db))
	}
	return 1, err
}

// namesNoColumn reports whether one of the command's flags named a column that the file
// lacks. Only the task that reads the file finds that out, and it may serve a study too.
func namesNoColumn(command *cobra.Command, err error) bool {
	name, _ := errors.AsType[option.Name](err)
	return errors.Is(err, intake.ErrNoColumn) && command.Flags().Lookup(string(name)) != nil
}

// spell writes the options that a message refers to as the running command takes them.
func (a *app) spell(message string) string {
	return option.Spell(message, func(name option.Name, value string) string {
		if key, found := study.FileKey(name, value); found && a.command != nil && a.command.Name() == "run" {
			return key
		}
		return render.Flag(name, value)
	})
}
