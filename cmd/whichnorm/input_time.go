package main

import (
	"github.com/spf13/cobra"

	"whichnorm/study"
)

// addTimeFlag adds --time, for a command that scores rows.
func addTimeFlag(command *cobra.Command, file *study.File) {
	command.Flags().Var(textValue{&file.Time}, "time", "the `COLUMN` of times, or row for the file's order: rows near in time never vote for each other (default: a column of dates, if neighbours are near in it)")
}
