package cli

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/render"
)

// readAnswer reads what the command's run found, with one of package answer's functions.
func readAnswer[T any](ctx context.Context, a *app, study string, read func(context.Context, answer.Run) (T, error)) (found T, err error) {
	db, err := a.results().Open()
	if err != nil {
		return found, err
	}
	defer db.Close()
	return read(ctx, answer.Run{DB: db, Study: study, Format: &a.format})
}

// printWith prints a table, and paragraphs of sentences below it.
func (a *app) printWith(table *render.Table, paragraphs ...[]string) error {
	if err := a.print(table); err != nil {
		return err
	}
	var text strings.Builder
	for _, lines := range paragraphs {
		text.WriteString("\n")
		for _, line := range lines {
			text.WriteString(render.Printable(line) + "\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, text.String())
	return err
}
