package load

import (
	"errors"
	"strings"

	"whichnorm/internal/copies"
	"whichnorm/internal/intake"
	"whichnorm/pipeline/task"
)

// Lines says what was read from a file.
func Lines(description intake.Description, found copies.Summary) []string {
	lines := description.Lines()
	if found.Copies > 0 {
		lines = append(lines, found.String())
	}
	return lines
}

// Report leaves the same as a note, for a study, which prints no more than notes
// and reports.
type Report struct {
	Description task.Input[intake.Description]
	Copies      task.Input[copies.Summary] // Optional.
	Filling     intake.Filling
}

// Stage names the stage.
func (Report) Stage() string { return "describe" }

// Run writes the note.
func (r Report) Run(ctx *task.Context) error {
	description, descriptionErr := r.Description.Load(ctx)
	found, foundErr := r.Copies.Load(ctx)
	if err := errors.Join(descriptionErr, foundErr); err != nil {
		return err
	}
	description.Filling = r.Filling
	ctx.Notef("%s", strings.Join(Lines(description, found), ". "))
	return nil
}
