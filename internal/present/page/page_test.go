package page

import (
	"strings"
	"testing"

	"whichnorm/internal/present/render"
)

func written(t *testing.T, p *Page) string {
	t.Helper()
	var out strings.Builder
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestALongTableIsCutAndPointsToItsReport(t *testing.T) {
	for _, tt := range []struct {
		rows, shown int
		whole       bool
	}{{wholeRows, wholeRows, false}, {wholeRows + 1, cutRows, false}, {100, 100, true}} {
		table := render.NewTable("i", "unused")
		for i := range tt.rows {
			table.Add(render.Int(i), render.Null())
		}
		text := written(t, &Page{Sections: []Section{{Exhibits: []Exhibit{{Table: table, Whole: tt.whole, Source: Source{Report: "long"}}}}}})
		if got := strings.Count(text, "<td"); got != tt.shown {
			t.Errorf("%d rows give %d cells, want %d", tt.rows, got, tt.shown)
		}
		if points := strings.Contains(text, "whichnorm report long"); points != (tt.shown < tt.rows) {
			t.Errorf("with %d of %d rows, a pointer to the report is %v", tt.shown, tt.rows, points)
		}
	}
}

func TestTextIsEscapedEverywhere(t *testing.T) {
	const name = `"></pre></title><script>`
	table := render.NewTable(name, "k")
	table.Add(render.Text(name), render.Text(name))
	table.Context = []string{"k"}
	source := Source{name, name}
	text := written(t, &Page{
		Command: name, Title: name, Question: name, Warnings: []string{name}, Verdict: []string{name},
		Ledger:   &Ledger{[]Paper{{name, name, name, name, name, []string{name}, []Claim{{name, name, name, name, name, name, name, name, name, name, name}}}}, source},
		Sections: []Section{{name, name, []string{name}, []Exhibit{{Title: name, Caption: "`" + name + "`" + name, Table: table, Source: source}}}},
	})
	if strings.Contains(text, "<script") || !strings.Contains(text, "&lt;script&gt;") {
		t.Error(text)
	}
}

func TestTheTallyCountsEveryVerdict(t *testing.T) {
	holds, differs, notRun := Claim{Verdict: "holds"}, Claim{Verdict: "differs"}, Claim{Verdict: "not run"}
	text := written(t, &Page{Ledger: &Ledger{Papers: []Paper{{Claims: []Claim{holds, holds, differs}}, {Claims: []Claim{holds, notRun}}}}})
	for _, want := range []string{"Of 5 claims and figures, 3 hold and 1 differs; 1 could not", "2 hold, 1 differs<", "1 holds, 0 differ, 1 not run"} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
