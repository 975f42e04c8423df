package page

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/present/query"
	"whichnorm/sql/answers"
)

// Run is a study's current run, from which a page can be made.
type Run struct {
	Study    string
	ID       int
	Started  string
	Complete bool
	Dataset  string   // The base name of a command's file, and empty for a study.
	Leading  []string // The reports that a study prints after a run, if it is a built-in one.

	source  query.Source
	aliases map[string]string // What a page calls the texts that are named by their paths.
}

// Runs returns every study's current run, the latest first.
func Runs(ctx context.Context, source query.Source) ([]Run, error) {
	db, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer db.Close()
	runs, err := query.Select[Run](ctx, db, answers.Query("runs"), nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a whichnorm database with --db", source.Path, err)
	}
	for i := range runs {
		runs[i].source = source
	}
	return runs, nil
}

// Find returns the run of a name, or the one that a call of a command or a study file makes.
func Find(runs []Run, typed string) (run Run, found bool) {
	stored := strings.TrimSuffix(filepath.Base(typed), ".toml")
	if command, path, _ := strings.Cut(typed, " "); commandPages[command].verdict != nil {
		stored = command + " " + filepath.Clean(path)
	}
	for _, name := range []string{typed, stored} {
		if i := slices.IndexFunc(runs, func(r Run) bool { return filepath.ToSlash(r.Study) == filepath.ToSlash(name) }); i >= 0 {
			return runs[i], true
		}
	}
	return Run{}, false
}

// ErrNoPage is the error for a command whose result is rows alone.
var ErrNoPage = errors.New("has no page; compare, dim, rank, attribute, classify and reduce do")

// Page shows the run's verdict, figures and tables.
func (r Run) Page(ctx context.Context) (*Page, error) {
	command, _, named := strings.Cut(r.Study, " ")
	if _, known := commandPages[command]; known && named && r.Dataset != "" {
		return r.commandPage(ctx, command)
	} else if r.IsPapers() {
		return papersPage(ctx, []Run{r}, false)
	}
	return r.studyPage(ctx)
}

func (r Run) params() query.Params { return query.Params{"study": r.Study} }

// shownSQL returns a query that runs as it stands, and gives this run's rows or none. A
// paper's study goes by its name, so that the query serves whoever reproduces it.
func (r Run) shownSQL(sql string) string {
	name := query.Quote(r.Study)
	if !r.IsPapers() {
		name = query.Substitute(query.Substitute(answers.Expression("run-study"), "id", strconv.Itoa(r.ID)), "started", query.Quote(r.Started))
	}
	return query.Substitute(sql, "study", name)
}
