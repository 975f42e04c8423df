package reports

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/present/figure"
	"whichnorm/internal/present/query"
	"whichnorm/internal/present/render"
	"whichnorm/internal/search/metric"
)

func TestEveryFigureFindsItsColumns(t *testing.T) {
	empty := newDatabase(t)
	empty.addStudy("none", nil)
	db, err := query.Open(empty.path)
	check(t, err)
	defer db.Close()
	for _, report := range All() {
		if report.Figure() == "" {
			continue
		}
		spec, err := figure.Parse(report.Figure())
		check(t, err)
		table, err := db.Query(t.Context(), report.SQL, nil)
		check(t, err)
		table.Add(slices.Repeat([]render.Cell{render.Int(1)}, len(table.Columns))...)
		if _, err := spec.Draw(t.Context(), table, figure.SVG); err != nil {
			t.Errorf("%s: %v", report.Name, err)
		}
		if strings.Contains(report.Help(), "mark =") {
			t.Errorf("the help of %s holds its figure", report.Name)
		}
	}
}

func TestBallsHaveRadiusOne(t *testing.T) {
	db := newDatabase(t)
	db.addStudy("norms", ladder("shared", metric.Norm(0.5), metric.Norm(1), metric.Norm(3), metric.Norm(math.Inf(1)), metric.Cosine))
	rows := db.report("norms-balls", nil)
	if len(rows) != 4*161 {
		t.Fatalf("%d points", len(rows))
	}
	for _, row := range rows {
		number := func(i int) float64 { v, _ := strconv.ParseFloat(row[i], 64); return math.Abs(v) }
		p, x, y := number(1), number(3), number(4)
		radius := max(x, y)
		if !math.IsInf(p, 1) {
			radius = math.Pow(math.Pow(x, p)+math.Pow(y, p), 1/p)
		}
		if math.Abs(radius-1) > 1e-4 {
			t.Fatalf("%v has the radius %v", row, radius)
		}
	}
}

func TestDiagramBarsAreTheLongestRunsWithinTheCriticalDifference(t *testing.T) {
	db := newDatabase(t)
	db.addStudy("norms", ladder("shared", metric.PaperNorms()...))
	// The mean ranks are 8 to 1, and the critical difference for 8 methods on 6 sets is 4.29.
	var got []string
	for _, row := range db.report("norms-diagram", nil)[:8] {
		got = append(got, row[1]+">"+row[3])
	}
	if want := "linf>4 l10>3 l4>2 l2>1 l1> l0.5> l0.1> l0.01>"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
