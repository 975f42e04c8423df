package figure

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"whichnorm/internal/present/render"
)

func TestRanksShowEveryMethodAndBar(t *testing.T) {
	for _, n := range []int{2, 9, mostLeaders, mostLeaders + 1, 100} {
		names := append(slices.Clone(hardNames), numbered(n)...)[:n]
		table := render.NewTable("method", "mean_rank", "bar_to", "critical_difference")
		for i, name := range names {
			barTo := render.Null()
			if i%2 == 0 && i+1 < n {
				barTo = render.Int(n - i - 1)
			}
			table.Add(render.Text(name), render.Int(n-i), barTo, render.Real(1.5))
		}
		page := must(must(Parse(`mark = "ranks"`)).layOut(t.Context(), table, SVG))
		checkLayout(t, page)
		methods, bars := 0, 0
		for _, text := range texts(page) {
			methods += strings.Count(text, ".00)")
		}
		for _, s := range page.shapes {
			if s.width == barPen.width {
				bars += len(s.parts)
			}
		}
		if methods != n || bars != n/2 {
			t.Errorf("%d methods give %d names and %d bars", n, methods, bars)
		}
	}
}

// pairsOnALine returns the distances of texts that lie at the given places.
func pairsOnALine(names []string, place func(int) float64) *render.Table {
	table := render.NewTable("a", "b", "text_a", "text_b", "author_a", "author_b", "distance")
	for a := range names {
		for b := a + 1; b < len(names); b++ {
			table.Add(render.Int(a), render.Int(b), render.Text(names[a]), render.Text(names[b]),
				render.Int(a%12), render.Int(b%12), render.Real(math.Abs(place(a)-place(b))))
		}
	}
	return table
}

func TestADendrogramJoinsAtTheMeanDistance(t *testing.T) {
	table := pairsOnALine([]string{"a", "far", "b"}, func(i int) float64 { return []float64{0, 11, 2}[i] })
	page := must(must(Parse(`mark = "dendrogram"`)).layOut(t.Context(), table, SVG))
	tick := func(text string) (x vg.Length) {
		for _, l := range page.labels {
			if l.text == text && l.anchor == centre {
				x = l.at.X
			}
		}
		return x
	}
	var forks []vg.Length
	for _, s := range page.shapes {
		for _, part := range s.parts {
			if s.width > 0 && len(part) == 4 {
				forks = append(forks, part[1].X)
			}
		}
	}
	if want := []vg.Length{tick("2"), tick("10")}; !slices.Equal(forks, want) {
		t.Errorf("the forks are at %v, want %v", forks, want)
	}
}

func TestDendrogramsStayLegible(t *testing.T) {
	spec := must(Parse(`mark = "dendrogram"`))
	for _, place := range []func(int) float64{func(i int) float64 { return math.Sin(float64(i)) * 1e-9 }, func(int) float64 { return 0 }} {
		page := must(spec.layOut(t.Context(), pairsOnALine(append(numbered(100), hardNames...), place), SVG))
		checkLayout(t, page)
		for _, name := range numbered(100) {
			if !slices.Contains(texts(page), name) {
				t.Fatalf("%s is missing", name)
			}
		}
	}

	chain := render.NewTable("left_part", "right_part", "left_name", "right_name", "height")
	for i, name := range numbered(1000) {
		chain.Add(render.Int(-i), render.Int(i+1), render.Text("first"), render.Text(name), render.Int(i))
	}
	page := must(spec.layOut(t.Context(), chain, SVG))
	if checkLayout(t, page); !slices.Contains(texts(page), "first and 701 more") {
		t.Errorf("1,001 leaves give %q", texts(page)[:20])
	}
	chain.Rows = chain.Rows[1:]
	if _, err := spec.Draw(t.Context(), chain, SVG); err == nil {
		t.Error("merges that make no tree were drawn")
	}
}

func TestLongNamesThatDifferInTheMiddleGetTwoLabels(t *testing.T) {
	start, end := strings.Repeat("gradient boosting ", 3), strings.Repeat(" with early stopping", 3)
	got := new(sheet).fitApart([]string{start + "depth 3" + end, start + "depth 9" + end, "knn"}, 125)
	if !strings.Contains(got[0], "3") || !strings.Contains(got[1], "9") || got[2] != "knn" {
		t.Errorf("got %q", got)
	}
}

func TestAPagesPiecesAreTidy(t *testing.T) {
	ranks := render.NewTable("method", "mean_rank", "bar_to", "critical_difference")
	for i, name := range append(numbered(3), hardNames...) {
		ranks.Add(render.Text(name), render.Int(i+1), render.Null(), render.Real(2))
	}
	for definition, table := range map[string]*render.Table{
		`mark = "ranks"`:                       ranks,
		`mark = "dendrogram"`:                  pairsOnALine(append(numbered(20), hardNames...), func(i int) float64 { return float64(i * i) }),
		mapOfClasses + "\npanel = \"{class}\"": cloud(90, numbered(3)),
	} {
		page := &sheet{width: pieceWidth}
		if must(must(Parse(definition)).fill(t.Context(), table, page)); len(page.pieces) == 0 || len(page.labels) > 0 {
			t.Errorf("%s: %d pieces, and %d labels left over", definition, len(page.pieces), len(page.labels))
		}
		for _, piece := range page.pieces {
			checkLayout(t, piece)
		}
	}
}
