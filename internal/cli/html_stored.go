package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
)

// A storedRun is a study's current run, read back from the database.
type storedRun struct {
	app      *app
	ctx      context.Context
	db       *query.DB
	id       string
	started  string
	study    string
	complete bool
	command  string            // Empty for a study.
	dataset  string            // The base name of the command's file.
	aliases  map[string]string // What a page calls the texts that are named by their paths.
}

// storedRuns returns every study's current run, the latest first. A command's run has
// none of the tasks by which a study file gets its tables.
func (a *app) storedRuns(ctx context.Context, db *query.DB) ([]storedRun, error) {
	table, err := db.Query(ctx, `
		SELECT r.id, r.study, r.complete,
		       (SELECT dataset FROM run_tasks WHERE run = r.id AND dataset <> '' AND variant = ''
		        AND NOT EXISTS (SELECT 1 FROM run_tasks WHERE run = r.id AND stage IN ('fetch', 'describe'))), r.started
		FROM current_runs c JOIN runs r ON r.id = c.run ORDER BY r.id DESC`, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a whichnorm database with --db", a.db, err)
	}
	var commandNames []string
	for _, command := range newApp().root().Commands() {
		commandNames = append(commandNames, command.Name())
	}
	runs := make([]storedRun, len(table.Rows))
	for i, row := range table.Rows {
		run := storedRun{app: a, ctx: ctx, db: db, id: row[0].String(), started: row[4].String(), study: row[1].String(), complete: row[2] == render.Bool(true)}
		if command, _, named := strings.Cut(run.study, " "); named && row[3] != render.Null() && slices.Contains(commandNames, command) {
			run.command, run.dataset = command, row[3].String()
		}
		runs[i] = run
	}
	return runs, nil
}

// shownSQL returns a query that runs as it stands. It gives this run's rows while the
// views show that run, and otherwise none: NULL would mean the latest study, and a run
// of another database may have the same number. A paper's study goes by its name, so
// that the query serves whoever reproduces it.
func (r storedRun) shownSQL(sql string) string {
	name := query.Quote(r.study)
	if !isPaperStudy(r.study) {
		name = fmt.Sprintf("coalesce((SELECT study FROM current_runs JOIN runs USING (study) WHERE run = %s AND id = run AND started = %s), '')", r.id, query.Quote(r.started))
	}
	return query.Substitute(sql, "study", name)
}

// hideFolders sets the aliases. An unknown text goes by its path if another has its name.
func (r *storedRun) hideFolders() error {
	texts, err := r.lines(`SELECT text FROM attributions WHERE study = :study AND rank = 1 ORDER BY number`)
	r.aliases = make(map[string]string)
	for i, text := range texts {
		if strings.ContainsRune(text, filepath.Separator) {
			r.aliases[text] = fmt.Sprintf("%s (text %d)", filepath.Base(text), i+1)
		}
	}
	return err
}

// lines runs a query on this run, and returns its first column.
func (r storedRun) lines(sql string) ([]string, error) {
	table, err := r.db.Query(r.ctx, sql, query.Params{"study": r.study})
	if err != nil {
		return nil, err
	}
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		lines[i] = row[0].String()
	}
	return lines, nil
}
