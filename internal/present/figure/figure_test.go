package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/sharedtest"
)

var oddNames = []string{
	"<script>alert(1)</script>", "$x$", "a_b%&", "'); --", "=1+1", `\(a)`, "{class}", "Достоевский", "猫と犬", "😀",
}

var hardNames = append([]string{"", "two\nlines", "\x00\xff\ufffe", "\u202eright", strings.Repeat("long ", 500), "l2"}, oddNames...)

const mapOfClasses = `mark = "point"
x = { column = "x" }
y = { column = "y" }
series = "{class}"
equal = true`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cloud(n int, classes []string) *render.Table {
	r, table := rand.New(rand.NewPCG(1, 2)), render.NewTable("x", "y", "class")
	for i := range n {
		table.Add(render.Real(r.NormFloat64()), render.Real(r.NormFloat64()), render.Text(classes[i%len(classes)]))
	}
	return table
}

func numbered(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("name ", i))
	}
	return names
}

func texts(page *sheet) (all []string) {
	for _, l := range page.labels {
		all = append(all, l.text)
	}
	return all
}

// checkLayout holds for every figure: all is on the sheet, and no text touches another.
func checkLayout(t rapid.TB, page *sheet) {
	t.Helper()
	inside := func(p vg.Point) bool { return p.X >= 0 && p.X <= page.width && p.Y <= 0 && p.Y >= page.bottom }
	var boxes []vg.Rectangle
	for _, l := range page.labels {
		start, length := l.start(), textWidth(l.text, l.size)
		box := vg.Rectangle{Min: start.Add(at(0, -descent*l.size)), Max: start.Add(at(length, ascent*l.size))}
		if l.upright {
			box = vg.Rectangle{Min: start.Add(at(-ascent*l.size, 0)), Max: start.Add(at(descent*l.size, length))}
		}
		if !inside(box.Min) || !inside(box.Max) {
			t.Fatalf("%q is clipped at %v", l.text, box)
		}
		for i, other := range boxes {
			if box.Min.X < other.Max.X && other.Min.X < box.Max.X && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y {
				t.Fatalf("%q at %v overlaps %q at %v", l.text, box, page.labels[i].text, other)
			}
		}
		boxes = append(boxes, box)
	}
	for _, s := range page.shapes {
		for _, p := range slices.Concat(s.parts...) {
			if !inside(p) {
				t.Fatalf("a shape reaches %v", p)
			}
		}
	}
}

// svgTexts parses an SVG strictly, and allows only inert elements.
func svgTexts(t rapid.TB, svg []byte) (all []string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "title", "rect", "g", "path", "text"}, token.Name.Local) {
				t.Fatalf("an element %s", token.Name.Local)
			}
		case xml.CharData:
			all = append(all, string(token))
		}
	}
}

func TestAnyRowsGiveATidyChart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(hardNames)
		column := func(label string) *rapid.Generator[render.Cell] {
			unit := rapid.SampledFrom([]float64{1, 0, 1e-12, 1e9, 1e-305, 1e297}).Draw(t, label+" unit")
			offset := rapid.SampledFrom([]float64{0, 1, -1e8}).Draw(t, label+" offset")
			number := rapid.Map(rapid.Float64Range(-50, 50), func(v float64) render.Cell { return render.Real(offset + unit*v) })
			special := rapid.SampledFrom([]render.Cell{render.Null(), render.Real(math.Inf(1)), render.Int(3)})
			return rapid.SampledFrom([]*rapid.Generator[render.Cell]{
				number, number, rapid.OneOf(number, special), rapid.Map(name, render.Text),
			}).Draw(t, label)
		}
		table := render.NewTable("x", "y", "sd", "class", "panel")
		table.Title = name.Draw(t, "title")
		x, y, panel := column("x"), column("y"), rapid.SampledFrom(hardNames[:rapid.IntRange(1, 10).Draw(t, "panels")])
		for range rapid.IntRange(1, 60).Draw(t, "rows") {
			table.Add(x.Draw(t, "x"), y.Draw(t, "y"), y.Draw(t, "sd"), render.Text(name.Draw(t, "class")), render.Text(panel.Draw(t, "panel")))
		}
		scale := rapid.SampledFrom(scales)
		spec := Spec{
			Layer: Layer{
				Mark:   rapid.SampledFrom(marks[:4]).Draw(t, "mark"),
				X:      Axis{Column: "x", Label: "{panel}", Scale: scale.Draw(t, "x scale")},
				Y:      Axis{Column: "y", Label: "{panel}", Scale: scale.Draw(t, "y scale"), Spread: "sd"},
				Series: "{class}", Panel: "{panel}",
			},
			Columns: rapid.IntRange(0, 4).Draw(t, "columns"), Equal: rapid.Bool().Draw(t, "equal"), Legend: "{class}", Note: "{class} {panel}",
		}
		page, err := spec.layOut(t.Context(), table, rapid.SampledFrom([]Format{SVG, PNG}).Draw(t, "format"))
		if errors.Is(err, ErrEmpty) {
			return
		}
		checkLayout(t, must(page, err))
		svgTexts(t, must(spec.Draw(t.Context(), table, SVG)).Bytes)
	})
}

func TestNamesStayText(t *testing.T) {
	spec, table := must(Parse(mapOfClasses)), cloud(50, oddNames)
	svg := must(spec.Draw(t.Context(), table, SVG))
	for _, name := range oddNames {
		if !slices.Contains(svgTexts(t, svg.Bytes), name) {
			t.Errorf("the SVG lacks %q", name)
		}
	}
	pdf := must(spec.Draw(t.Context(), table, PDF))
	if svg.Spelled || !pdf.Spelled {
		t.Errorf("spelled is %v in the SVG and %v in the PDF", svg.Spelled, pdf.Spelled)
	}
	if _, err := exec.LookPath("pdftotext"); err != nil {
		sharedtest.Missing(t, "pdftotext")
	}
	reader := exec.Command("pdftotext", "-", "-")
	reader.Stdin = bytes.NewReader(pdf.Bytes)
	text := string(must(reader.Output()))
	for _, name := range append(slices.Clone(oddNames[:8]), "[732B][3068][72AC]", "[1F600]") {
		if !strings.Contains(text, name) {
			t.Errorf("the PDF lacks %q:\n%s", name, text)
		}
	}
}

func TestEqualRowsGiveEqualBytes(t *testing.T) {
	spec := must(Parse(mapOfClasses))
	for _, format := range []Format{SVG, PDF, PNG} {
		first := must(spec.Draw(t.Context(), cloud(2*mostPoints, oddNames), format))
		if second := must(spec.Draw(t.Context(), cloud(2*mostPoints, oddNames), format)); !bytes.Equal(first.Bytes, second.Bytes) {
			t.Errorf("two %s files differ", format)
		}
	}
}

// dots returns the round markers of a colour, the legend's first.
func dots(page *sheet, c color.NRGBA) (all []vg.Point) {
	for _, s := range page.shapes {
		for _, part := range s.parts {
			if s.color == c && len(part) == 1 {
				all = append(all, part[0])
			}
		}
	}
	return all
}

func TestPointsLieAtTheirTicks(t *testing.T) {
	table := render.NewTable("x", "y")
	for i, x := range []float64{1, 1000, 100} {
		table.Add(render.Real(x), render.Real([]float64{-20, 50, 30}[i]))
	}
	spec := must(Parse("mark = 'point'\nx = { column = 'x', scale = 'log' }\ny = { column = 'y' }"))
	page := must(spec.layOut(t.Context(), table, PNG))
	tick := func(text string) label { return page.labels[slices.Index(texts(page), text)] }
	want := at(tick("100").at.X, tick("30").at.Y+smallSize*(ascent-0.5))
	if got := dots(page, style(0).color())[2].Sub(want); got.Dot(got) > 1 {
		t.Errorf("(100, 30) lies %v from its ticks", got)
	}
	picture := must(png.Decode(bytes.NewReader(must(spec.Draw(t.Context(), table, PNG)).Bytes)))
	if got := color.NRGBAModel.Convert(picture.At(int(want.X*pixelsPerPoint), int(-want.Y*pixelsPerPoint))); got != style(0).color() {
		t.Errorf("the PNG has %v there", got)
	}
}

func TestAMapHasEqualUnits(t *testing.T) {
	table := render.NewTable("x", "y", "class")
	for _, p := range [][2]int{{0, 0}, {7, 0}, {0, 1}} {
		table.Add(render.Int(p[0]), render.Int(p[1]), render.Null())
	}
	d := dots(must(must(Parse(mapOfClasses)).layOut(t.Context(), table, SVG)), style(0).color())
	if ratio := float64((d[1].X - d[0].X) / (d[2].Y - d[0].Y)); math.Abs(ratio/7-1) > 0.01 {
		t.Errorf("7 across is %v times 1 up", ratio)
	}
}

func TestALargeMapStaysSmallAndKeepsRareClasses(t *testing.T) {
	table := cloud(100_000, numbered(3))
	table.Add(render.Int(0), render.Int(0), render.Text("l2")) // Alone, and in the thick of the rest.
	page := must(must(Parse(mapOfClasses)).layOut(t.Context(), table, SVG))
	var svg bytes.Buffer
	writeSVG(page, &svg)
	if svg.Len() > 150_000 {
		t.Errorf("%d bytes", svg.Len())
	}
	if n := len(dots(page, style(0).color())); n != 2 {
		t.Errorf("the rare class has %d dots, with the legend's", n)
	}
}

func TestNormsKeepTheirColoursAndSeriesDiffer(t *testing.T) {
	var few, many legend
	few.at("l1")
	for _, name := range append(numbered(60), "linf", "l1") {
		many.at(name)
	}
	few.assign()
	many.assign()
	if few.at("l1").style != many.at("l1").style {
		t.Error("l1 changed its style")
	}
	seen := make(map[string]style)
	for s := range style(mostStyles) {
		var page sheet
		s.mark(&page, vg.Point{}, 1)
		for _, look := range []string{fmt.Sprint(page.shapes), fmt.Sprint(s.line())} {
			if other, taken := seen[look]; taken {
				t.Errorf("styles %d and %d look alike", other, s)
			}
			seen[look] = s
		}
	}
	page := must(must(Parse(mapOfClasses)).layOut(t.Context(), cloud(600, numbered(60)), SVG))
	if checkLayout(t, page); !slices.Contains(texts(page), "12 more") {
		t.Errorf("the legend of 60 classes is %q", texts(page))
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for definition, want := range map[string]string{
		`mark = "pie"`:                     "use one of line",
		`mark = "line"`:                    "each need a column",
		`colour = "red"`:                   "no key colour",
		mapOfClasses + "\nwhen = 'absent'": "needs a column absent, and the query gives x, y, class",
		mapOfClasses + "\npanel = '{x}'":   "400 panels",
		`mark = "ranks"`:                   "needs a column method",
		`mark = "dendrogram"`:              "needs a column a",
	} {
		spec, err := Parse(definition)
		if err == nil {
			_, err = spec.Draw(t.Context(), cloud(400, oddNames), SVG)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", definition, err, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	spec, table := must(Parse(mapOfClasses)), cloud(mostPoints, numbered(5))
	for _, format := range []Format{SVG, PDF, PNG} {
		b.Run(string(format[1:]), func(b *testing.B) {
			for b.Loop() {
				must(spec.Draw(b.Context(), table, format))
			}
		})
	}
}
