package answer

import (
	"context"
	"regexp"
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/option"
)

// A page shows only these of a reader's notes, which name columns and sheets but quote no cell.
var (
	choiceNote  = regexp.MustCompile(`^read the sheet `)
	cautionNote = regexp.MustCompile(` alone all but decides the | has values that repeat; `)
)

// ReadChoices says what shaped a command's result, and warns of what may inflate its scores.
func ReadChoices(ctx context.Context, run Run) (choices, cautions []string, err error) {
	r := &reader{Run: run, ctx: ctx}
	stored := one[struct{ Flags, Notes string }](r, "choices")
	if stored.Flags != "" {
		choices = append(choices, "options: "+stored.Flags)
	}
	notes := strings.Split(stored.Notes, "\n")
	if use := optional[intake.TimeUse](r, "reading-time"); use != nil && use.OrderDrifts {
		cautions = append(cautions, "The scores may be inflated: "+strings.TrimPrefix(option.Spell(use.String(), render.Flag), "note: ")+".")
	}
	for _, note := range notes {
		if choiceNote.MatchString(note) {
			choices = append(choices, note)
		} else if cautionNote.MatchString(note) {
			cautions = append(cautions, "The scores may be inflated: "+note+".")
		}
	}
	return choices, cautions, r.err
}
