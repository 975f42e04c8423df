package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/render"
	"whichnorm/internal/present/report"
	"whichnorm/sql/reports"
)

// A larger figure stays out of a page, and its table stands in for it.
const mostFigureBytes = 800 << 10

// results returns those of the reports that have rows for this run.
func (r Run) results(ctx context.Context, chosen []reports.Report) ([]report.Result, error) {
	results, err := report.All(ctx, r.source, chosen, r.params())
	for path, alias := range r.aliases {
		for _, result := range results {
			result.Table.Replace(render.Text(path), render.Text(alias))
		}
	}
	return results, err
}

// figureTitles name the figures whose reports' summaries describe rows and not a picture.
var figureTitles = map[string]string{
	"attribute-distances": "How the texts cluster under the best setting",
	"dimension-spectrum":  "The share of the variance along each principal component",
	"rank-diagram":        "Mean ranks, and the methods that cannot be told apart",
	"reduction-estimates": "How often each estimate gives each degree",
	"reduction-map":       "The rows on their first two coordinates",
	"reduction-scree":     "The eigenvalue of each component",
	"reduction-tree":      "How the features cluster",
}

// exhibit shows a result as its figure, with its table on request, or else as its
// table. The column study is left out, since it may hold a path.
func (r Run) exhibit(ctx context.Context, result report.Result, withTable bool) Exhibit {
	result.Table = result.Table.Without("study")
	exhibit := tableExhibit(result, r.shownSQL(result.SQL))
	switch image, err := result.DrawPieces(ctx); {
	case errors.Is(err, figure.ErrEmpty):
	case err != nil:
		exhibit.Caption = fmt.Sprintf("Not drawn: %v. %s", errors.Unwrap(err), exhibit.Caption)
	case len(slices.Concat(image.Panels...)) > mostFigureBytes:
		exhibit.Caption = "The figure is too large for this page. " + exhibit.Caption
	case withTable:
		exhibit.Figure = image
	default:
		return Exhibit{Title: cmp.Or(figureTitles[result.Name], exhibit.Title), Figure: image, Source: exhibit.Source}
	}
	return exhibit
}

func tableExhibit(result report.Result, sql string) Exhibit {
	exhibit := Exhibit{Title: sentenceCase(result.Summary()), Caption: captionOf(result.Help()), Table: result.Table}
	exhibit.SQL = sql
	if _, named := reports.Find(result.Name); named {
		exhibit.Report = result.Name
	}
	return exhibit
}

// captionOf unwraps a report's help, less its summary and parameters. An indented
// line defines a term, and keeps a line of its own.
func captionOf(help string) string {
	var caption strings.Builder
	for _, line := range strings.Split(help, "\n")[1:] {
		if strings.HasPrefix(line, ":") {
			break
		}
		if term, meaning, defines := strings.Cut(strings.TrimSpace(line), "  "); defines {
			caption.WriteString("\n`" + term + "`: " + strings.TrimSpace(meaning))
		} else {
			caption.WriteString(" " + line)
		}
	}
	return strings.TrimSpace(caption.String())
}

// sentenceCase leaves a symbol such as p, l1 or m* as it is.
func sentenceCase(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word != "a" && len(word) < 2 || strings.ContainsAny(word, "0123456789*_") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// provenance describes this run, or all the papers' studies.
func (r Run) provenance(ctx context.Context, all bool) (Section, error) {
	section, params, shown := Section{ID: "provenance", Title: "Provenance"}, r.params(), r.shownSQL
	if all {
		params, shown = nil, strings.Clone
	}
	results, err := report.All(ctx, r.source, report.Named("provenance-runs", "provenance-data"), params)
	for _, result := range results {
		if result.Table.Context = nil; !all {
			result.Table = result.Table.Without("study")
		}
		exhibit := tableExhibit(result, shown(result.SQL))
		exhibit.Whole = true // Every data set keeps its credit.
		section.Exhibits = append(section.Exhibits, exhibit)
	}
	return section, err
}

// warnings says if a run stopped short.
func (r Run) warnings() []string {
	if r.Complete {
		return nil
	}
	return []string{"The run of " + r.Study + " is incomplete, so some of its results are missing."}
}
