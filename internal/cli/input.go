package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/lists"
	"whichnorm/pipeline/task"
	"whichnorm/study"
)

// addLayoutFlags adds the flags that say how to parse a file.
func addLayoutFlags(command *cobra.Command, layout *study.Layout) {
	flags := command.Flags()
	flags.Var(textValue{&layout.Sep}, "sep", "the `CHARACTER` between cells, or comma, semicolon, tab, pipe or space (default: detected)")
	flags.Var(textValue{&layout.Decimal}, "decimal", "the decimal `MARK`: point or comma (default: detected)")
	flags.Var(textValue{&layout.Header}, "header", "whether the first row names the columns: `yes|no` (default: detected)")
	flags.Var(textValue{&layout.Sheet}, "sheet", "a workbook's sheet, an R file's object or an archive's array, by `NAME` or number (default: the first)")
	flags.Var(textValue{&layout.Encoding}, "encoding", "a text's encoding, by `NAME`, such as windows-1250 (default: UTF-8, or else windows-1252)")
	addListFlag(command, &layout.Missing, "missing", func(word string) (string, error) { return word, nil }, "the words or numbers that mark a missing cell, in place of NA, ? and the like")
	completeWith(command, "sep", "comma", "semicolon", "tab", "pipe", "space")
	completeWith(command, "decimal", "point", "comma")
	completeWith(command, "header", "yes", "no")
}

// addFileFlags makes a command take one FILE, or - for standard input, and the flags
// that say how to read it. The File is complete once the command runs.
func addFileFlags(command *cobra.Command) *study.File {
	file := new(study.File)
	flags := command.Flags()
	flags.Var(textValue{&file.Label}, "label", "the `COLUMN` of classes, by name or by number from 1 (default: the one obvious column)")
	flags.StringVar(&file.Labels, "labels", "", "a `FILE` of one column, such as y.npy, with the label of each row")
	flags.Var(textValue{&file.Group}, "group", "a `COLUMN` such as a patient: rows that share its value are never each other's neighbours")
	addListFlag(command, &file.Drop, "drop", parseText, "columns to leave out")
	addListFlag(command, &file.Keep, "keep", parseText, "columns to use although they look like an ID, free text or the label")
	addListFlag(command, &file.Categorical, "categorical", parseText, "columns whose numbers are codes, to one-hot encode")
	flags.Var(textValue{&file.Case}, "case", "how to treat letter case in classes and categories: `ignore|respect` (default: ignore, but ask about short codes)")
	flags.Var(textValue{&file.Duplicates}, "duplicates", "whether equal rows vote for each other: `auto|keep|group` (default auto: only if chance explains them)")
	completeWith(command, "case", "ignore", "respect")
	completeWith(command, "duplicates", "auto", "keep", "group")
	addLayoutFlags(command, &file.Layout)
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one FILE, or - for standard input, but got %d", command.Name(), len(args))
		}
		file.Path = args[0]
		return nil
	}
	return file
}

// addTimeFlag adds --time, for a command that scores rows.
func addTimeFlag(command *cobra.Command, file *study.File) {
	command.Flags().Var(textValue{&file.Time}, "time", "the `COLUMN` of times, or row for the file's order: rows near in time never vote for each other (default: a column of dates, if neighbours are near in it)")
}

// runName returns the study under which a command's results on a file are stored.
func runName(command *cobra.Command, file *study.File) string {
	return command.Name() + " " + filepath.Clean(intake.FileTitle(file.Path))
}

// newBuilder starts the graph of a command.
func (a *app) newBuilder() *study.Builder {
	return study.NewBuilder(study.Options{Seed: a.seed, Mirror: a.mirror})
}

// printReading says what was read from the files: above a terminal table, and on
// standard error beside any other format.
func (a *app) printReading(run task.Loader, files ...*study.Loaded) error {
	if a.format != render.Terminal {
		return a.noteReading(run, files...)
	}
	text, err := describe(run, files)
	if err == nil {
		_, err = fmt.Fprint(a.stdout, a.spell(text), "\n\n")
	}
	return err
}

// noteReading says on standard error what was read from the files.
func (a *app) noteReading(run task.Loader, files ...*study.Loaded) error {
	text, err := describe(run, files)
	if err == nil && text != "" {
		a.notef("%s", text)
	}
	return err
}

// describe passes over a nil file, such as new rows that were not asked for.
func describe(run task.Loader, files []*study.Loaded) (string, error) {
	var all []string
	for _, file := range files {
		if file == nil {
			continue
		}
		lines, err := file.Describe(run)
		if err != nil {
			return "", err
		}
		all = append(all, lists.Map(lines, render.Printable)...)
	}
	return strings.Join(all, "\n"), nil
}
