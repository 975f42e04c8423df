package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"whichnorm/internal/present/page"
	"whichnorm/internal/present/query"
	"whichnorm/internal/sys/parallel"
	"whichnorm/sql/answers"
	"whichnorm/sql/reports"
	"whichnorm/study"
)

// paperTitles are by the names in the view claims.
var paperTitles = map[string]string{
	"norms":      "Fractional Norms and Quasinorms Do Not Help to Overcome the Curse of Dimensionality",
	"stylometry": "Manhattan, Euclidean, and their Siblings",
	"exponent":   "Near Neighbor Distribution in Sets of Fractal Nature",
	"lorentzian": "Lorentzian Distance Classifier for Multiple Features",
	"reduction":  "A survey of dimension reduction",
}

// A paperPart is a section of the papers' page: a study's reports whose names have
// one of the prefixes.
type paperPart struct {
	id, study, title string
	prefixes         []string
}

var paperParts = []paperPart{
	{"norms", "norms", "Do fractional norms help kNN?", []string{"norms-", "concentration-accuracy", "concentration-agreement"}},
	{"dimension", "norms", "How many dimensions do the data have?", []string{"dimension-"}},
	{"concentration", "concentration", "Do distances concentrate less under small p?", []string{"concentration-"}},
	{"stylometry", "stylometry", "Which exponent attributes novels best?", []string{"stylometry-"}},
	{"exponent", "exponent", "Do neighbours' distances follow the Erlang law?", []string{"exponent-"}},
	{"lorentzian", "lorentzian", "Does a Lorentzian distance classify better?", []string{"lorentzian-"}},
	{"reduction", "reduction", "What do the methods of reduction keep?", []string{"reduction-", "compare-"}},
}

func isPaperStudy(name string) bool {
	return slices.ContainsFunc(paperParts, func(part paperPart) bool { return part.study == name })
}

// papersPage covers all the papers' studies, of which runs are stored, or the one in runs.
func papersPage(runs []storedRun, all bool) (*page.Page, error) {
	document := &page.Page{Title: "Five papers on distances, reproduced", Question: "Which distance should nearest-neighbour methods use, and is the difference real?"}
	if !all {
		document.Title, document.Question = "The "+runs[0].study+" study", "Do the paper's claims hold?"
	}
	sections, errs := make([]page.Section, len(paperParts)), make([]error, len(paperParts)+1)
	parallel.For(context.Background(), len(errs), func(i int) {
		if i == 0 { // It is the slowest query, and the only one here on the runs' own connection.
			document.Ledger, errs[i] = runs[0].ledger(all)
		} else {
			sections[i-1], errs[i] = paperParts[i-1].section(runs)
		}
	})
	document.Sections = slices.DeleteFunc(sections, func(s page.Section) bool { return len(s.Exhibits) == 0 })
	for _, run := range runs {
		document.Warnings = append(document.Warnings, run.warnings()...)
	}
	slices.Sort(document.Warnings)
	provenance, err := runs[0].provenance(all)
	document.Sections = append(document.Sections, provenance)
	return document, cmp.Or(cmp.Or(errs...), err)
}

// section is empty unless the part's study is among the runs.
func (part paperPart) section(runs []storedRun) (page.Section, error) {
	i := slices.IndexFunc(runs, func(r storedRun) bool { return r.study == part.study })
	if i < 0 {
		return page.Section{}, nil
	}
	exhibits, err := runs[i].studyExhibits(func(report reports.Report) bool {
		return slices.ContainsFunc(part.prefixes, func(prefix string) bool { return strings.HasPrefix(report.Name, prefix) })
	})
	return page.Section{ID: part.id, Title: part.title, Exhibits: exhibits}, err
}

// ledger returns the claims about this run's study, or all of them.
func (r storedRun) ledger(all bool) (*page.Ledger, error) {
	report := builtIn("claims-notes")[0]
	if !all {
		report.SQL = r.shownSQL(report.SQL)
	}
	table, err := runReport(r.ctx, r.db, report, nil)
	if err != nil {
		return nil, err
	}
	ledger := &page.Ledger{Source: page.Source{Report: report.Name, SQL: report.SQL}}
	for _, row := range table.Rows {
		text := func(column string) string { return row[slices.Index(table.Columns, column)].Rounded() }
		if name := text("paper"); len(ledger.Papers) == 0 || ledger.Papers[len(ledger.Papers)-1].Name != name {
			ledger.Papers = append(ledger.Papers, page.Paper{Name: name, Title: paperTitles[name]})
		}
		paper := &ledger.Papers[len(ledger.Papers)-1]
		paper.Claims = append(paper.Claims, page.Claim{
			Text: text("claim"), Place: text("source"), Published: text("published"), Reproduced: text("reproduced"),
			Rule: text("rule"), Basis: text("basis"), Note: text("note"), Verdict: text("verdict"),
		})
	}
	return ledger, nil
}

// studyPage shows a study that is no paper's, with every report that has rows for it.
func studyPage(run storedRun) (*page.Page, error) {
	exhibits, exhibitsErr := run.studyExhibits(func(report reports.Report) bool {
		aboutAPaper := strings.HasPrefix(report.Name, "claims") || strings.HasSuffix(report.Name, "-published")
		return !aboutAPaper && !strings.HasPrefix(report.Name, "provenance-") && slices.Contains(query.Parameters(report.SQL), "study")
	})
	verdict, verdictErr := run.lines(answers.Query("study-verdicts"))
	provenance, provenanceErr := run.provenance(false)
	return &page.Page{
		Title: "The " + run.study + " study", Verdict: verdict, Warnings: run.warnings(),
		Sections: []page.Section{{ID: "results", Title: "Results", Exhibits: exhibits}, provenance},
	}, errors.Join(exhibitsErr, verdictErr, provenanceErr)
}

// studyExhibits starts with the tables that the study prints after a run, and puts
// figures before the other tables.
func (r storedRun) studyExhibits(wanted func(reports.Report) bool) ([]page.Exhibit, error) {
	chosen := slices.DeleteFunc(reports.All(), func(report reports.Report) bool { return !wanted(report) })
	results, err := r.resultsAtAnyK(chosen)
	if err != nil {
		return nil, err
	}
	leading := []string{"compare-verdicts", "norms-table6", "dimension-table2"}
	if slices.Contains(study.Builtin(), r.study) {
		s, err := study.Load(r.study)
		if err != nil {
			return nil, err
		}
		leading = s.Reports
	}
	place := func(result reportResult) int {
		if i := slices.Index(leading, result.Name); i >= 0 {
			return i
		} else if result.Figure() != "" {
			return len(leading)
		}
		return len(leading) + 1
	}
	slices.SortStableFunc(results, func(a, b reportResult) int { return place(a) - place(b) })
	exhibits := make([]page.Exhibit, len(results))
	parallel.For(context.Background(), len(results), func(i int) { exhibits[i] = r.exhibit(results[i], slices.Contains(leading, results[i].Name)) })
	return exhibits, r.ctx.Err()
}

// resultsAtAnyK falls back on the study's largest k where it lacks the usual 11, as
// run does, and writes that into the SQL. Reports that exist for another k stay empty.
func (r storedRun) resultsAtAnyK(chosen []reports.Report) ([]reportResult, error) {
	results, err := r.results(chosen)
	if err != nil {
		return nil, err
	}
	var again []reports.Report
	for _, report := range chosen {
		hasRows := slices.ContainsFunc(results, func(result reportResult) bool { return result.Name == report.Name })
		if !hasRows && strings.Contains(report.SQL, "coalesce(:k, 11)") {
			report.SQL = query.Substitute(report.SQL, "k", "(SELECT max(k) FROM knn_scores WHERE study = :study)")
			again = append(again, report)
		}
	}
	more, err := r.results(again)
	return append(results, more...), err
}
