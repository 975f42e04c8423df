package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/parallel"
	"whichnorm/sql/answers"
	"whichnorm/sql/reports"
)

// A paperPart is a section of the papers' page: a study's reports whose names have
// one of the prefixes.
type paperPart struct {
	id, paper, study, title string
	prefixes                []string
}

var paperParts = []paperPart{
	{"norms", "norms", "norms", "Do fractional norms help kNN?", []string{"norms-", "concentration-accuracy", "concentration-agreement"}},
	{"dimension", "norms", "norms", "How many dimensions do the data have?", []string{"dimension-"}},
	{"concentration", "norms", "concentration", "Do distances concentrate less under small p?", []string{"concentration-"}},
	{"stylometry", "stylometry", "stylometry", "Which exponent attributes novels best?", []string{"stylometry-"}},
	{"exponent", "exponent", "exponent", "Do neighbours' distances follow the Erlang law?", []string{"exponent-"}},
	{"lorentzian", "lorentzian", "lorentzian", "Does a Lorentzian distance classify better?", []string{"lorentzian-"}},
	{"reduction", "reduction", "reduction", "What do the methods of reduction keep?", []string{"reduction-", "compare-"}},
}

// IsPapers reports whether the run is of a study that reproduces a paper.
func (r Run) IsPapers() bool {
	return slices.ContainsFunc(paperParts, func(part paperPart) bool { return part.study == r.Study })
}

// Papers shows all the papers' claims, and the results of these runs of their studies.
func Papers(ctx context.Context, runs []Run) (*Page, error) { return papersPage(ctx, runs, true) }

// papersPage covers all the papers' studies, of which runs are stored, or the one in runs.
func papersPage(ctx context.Context, runs []Run, all bool) (*Page, error) {
	document := &Page{Title: "Five papers on distances, reproduced", Question: "Which distance should nearest-neighbour methods use, and is the difference real?"}
	if !all {
		document.Title, document.Question = "The "+runs[0].Study+" study", "Do the paper's claims hold?"
	}
	sections, errs := make([]Section, len(paperParts)), make([]error, len(paperParts)+1)
	parallel.For(ctx, len(errs), func(i int) {
		if i == 0 { // It is the slowest query.
			document.Ledger, errs[i] = runs[0].ledger(ctx, all)
		} else {
			sections[i-1], errs[i] = paperParts[i-1].section(ctx, runs)
		}
	})
	if document.Ledger != nil {
		document.Ledger.link(sections)
	}
	document.Sections = slices.DeleteFunc(sections, func(s Section) bool { return len(s.Exhibits) == 0 })
	for _, run := range runs {
		document.Warnings = append(document.Warnings, run.warnings()...)
	}
	slices.Sort(document.Warnings)
	provenance, err := runs[0].provenance(ctx, all)
	document.Sections = append(document.Sections, provenance)
	return document, cmp.Or(cmp.Or(errs...), err)
}

// section is empty unless the part's study is among the runs.
func (part paperPart) section(ctx context.Context, runs []Run) (Section, error) {
	i := slices.IndexFunc(runs, func(r Run) bool { return r.Study == part.study })
	if i < 0 {
		return Section{}, nil
	}
	exhibits, err := runs[i].studyExhibits(ctx, func(report reports.Report) bool {
		return slices.ContainsFunc(part.prefixes, func(prefix string) bool { return strings.HasPrefix(report.Name, prefix) })
	})
	for i := range exhibits {
		exhibits[i].ID = exhibits[i].Report
		exhibits[i].Title = printedPlace.ReplaceAllString(exhibits[i].Title, "($1 of "+papers[part.paper].Short+")")
	}
	return Section{ID: part.id, Title: part.title, Lines: papers[part.id].Terms, Exhibits: exhibits}, err
}

// ledger returns the claims about this run's study, or all of them.
func (r Run) ledger(ctx context.Context, all bool) (*Ledger, error) {
	claims := report.Named("claims-notes")[0]
	if !all {
		claims.SQL = r.shownSQL(claims.SQL)
	}
	table, err := r.source.Query(ctx, claims.SQL, nil)
	if err != nil {
		return nil, err
	}
	ledger := &Ledger{Source: Source{Report: claims.Name, SQL: claims.SQL}}
	for i, row := range table.Rows {
		text := func(column string) string { return row[slices.Index(table.Columns, column)].Rounded() }
		if name := text("paper"); len(ledger.Papers) == 0 || ledger.Papers[len(ledger.Papers)-1].Name != name {
			ledger.Papers = append(ledger.Papers, papers[name])
		}
		paper := &ledger.Papers[len(ledger.Papers)-1]
		paper.Claims = append(paper.Claims, Claim{
			ID: "claim-" + strconv.Itoa(i+1), Text: text("claim"), Place: text("source"), Published: text("published"), Reproduced: text("reproduced"),
			Rule: text("rule"), Basis: text("basis"), Note: text("note"), Verdict: text("verdict"), Study: text("study"),
		})
	}
	return ledger, nil
}

// studyPage shows a study that is no paper's, with every report that has rows for it.
func (r Run) studyPage(ctx context.Context) (*Page, error) {
	exhibits, exhibitsErr := r.studyExhibits(ctx, func(report reports.Report) bool {
		aboutAPaper := strings.HasPrefix(report.Name, "claims") || strings.HasSuffix(report.Name, "-published")
		return !aboutAPaper && !strings.HasPrefix(report.Name, "provenance-") && slices.Contains(query.Parameters(report.SQL), "study")
	})
	verdicts, err := r.source.Query(ctx, answers.Query("study-verdicts"), r.params())
	if err != nil {
		return nil, err
	}
	verdict := lists.Map(verdicts.Rows, func(row []render.Cell) string { return row[0].String() })
	provenance, provenanceErr := r.provenance(ctx, false)
	return &Page{
		Title: "The " + r.Study + " study", Verdict: verdict, Warnings: r.warnings(),
		Sections: []Section{{ID: "results", Title: "Results", Exhibits: exhibits}, provenance},
	}, errors.Join(exhibitsErr, provenanceErr)
}

// studyExhibits starts with the tables that the study prints after a run, and puts
// figures before the other tables.
func (r Run) studyExhibits(ctx context.Context, wanted func(reports.Report) bool) ([]Exhibit, error) {
	chosen := slices.DeleteFunc(reports.All(), func(report reports.Report) bool { return !wanted(report) })
	usualK := func(candidate reports.Report) bool { return strings.Contains(candidate.SQL, "coalesce(:k, 11)") } // Others exist for one k.
	results, err := report.OfStudy(ctx, r.source, r.Study, chosen, usualK)
	if err != nil {
		return nil, err
	}
	leading := r.Leading
	if leading == nil {
		leading = []string{"compare-verdicts", "norms-table6", "dimension-table2"}
	}
	place := func(result report.Result) int {
		if i := slices.Index(leading, result.Name); i >= 0 {
			return i
		} else if result.Figure() != "" {
			return len(leading)
		}
		return len(leading) + 1
	}
	slices.SortStableFunc(results, func(a, b report.Result) int { return place(a) - place(b) })
	exhibits := make([]Exhibit, len(results))
	parallel.For(ctx, len(results), func(i int) { exhibits[i] = r.exhibit(ctx, results[i], slices.Contains(leading, results[i].Name)) })
	return exhibits, ctx.Err()
}
