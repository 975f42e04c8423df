package load

import (
	"strings"

	"whichnorm/internal/data/copies"
	"whichnorm/internal/ingest/intake"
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
	TimeUse     task.Input[intake.TimeUse] // Optional.
	Filling     intake.Filling
}

func (Report) Stage() string { return "describe" }

func (r Report) Run(ctx *task.Context) error {
	in := ctx.Reader()
	description := r.Description.Read(in)
	found := r.Copies.Read(in)
	description.Time = r.TimeUse.Read(in)
	if in.Err != nil {
		return in.Err
	}
	description.Filling = r.Filling
	ctx.Notef("%s", strings.Join(Lines(description, found), ". "))
	return nil
}
