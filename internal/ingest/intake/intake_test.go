package intake

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/option"
)

func read(t testing.TB, text string, header table.Header) *table.Table {
	t.Helper()
	parsed, err := table.Read([]byte(text), table.Options{Separator: ',', Header: header})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func prepare(t testing.TB, text string, options Options) *Result {
	t.Helper()
	r, err := Prepare(read(t, text, table.WithHeader), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func equal[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// lines returns n rows, one for each call of row.
func lines(n int, row func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

const mixed = `id,size,colour,kind
7,1,red,a
8,,blue,b
9,100,green,
10,4,,a
11,9,red,b
`

func TestTextIsEncodedAndHolesAreFilled(t *testing.T) {
	r := prepare(t, mixed, Options{})
	equal(t, "names", r.Names.Columns, "size", "colour=blue", "colour=red")
	// The unlabelled row gives neither its 100 to the median nor its green to the levels.
	equal(t, "features", r.Features.Data, 1, 0, 1, 4, 1, 0, 4, 0, 0, 9, 0, 1)
	if !math.IsNaN(r.Unfilled.At(1, 0)) {
		t.Errorf("the unfilled cell is %v", r.Unfilled.At(1, 0))
	}
	equal(t, "classes", r.Labels[0].ClassOf, 0, 1, 0, 1)
	equal(t, "row 3", []int{r.Rows.Number(2), r.Rows.Line(2)}, 4, 5)
	equal(t, "IDs", r.Rows.Aside[0].Texts, "7", "8", "10", "11")
	equal(t, "counts", []int{r.Description.Rows, r.Description.Unlabelled, r.Description.Filled()}, 4, 1, 2)

	if r = prepare(t, mixed, Options{Need: LabelOptional}); r.Features.Rows != 5 || r.Features.Cols != 4 || len(r.Labels) != 0 {
		t.Errorf("with an optional label: %d x %d, %d labels", r.Features.Rows, r.Features.Cols, len(r.Labels))
	}
}

func TestSpellingsOfAClass(t *testing.T) {
	for _, tt := range []struct {
		cells      []string
		letterCase Case
		want       []string
	}{
		{[]string{"1", "1.0", "+1", "10", "2", "-1"}, GuessCase, []string{"-1", "1", "2", "10"}},
		{[]string{"caf\u00e9", "cafe\u0301", `" café "`, "tea"}, GuessCase, []string{"café", "tea"}},
		{[]string{"red", "red.", "ｒｅｄ", "dark  red", "dark red", "."}, GuessCase, []string{".", "dark red", "red"}},
		{[]string{"M", "M.", "F"}, GuessCase, []string{"F", "M"}},
		{[]string{"Yes", "yes", "Yes", "no"}, GuessCase, []string{"no", "Yes"}},
		{[]string{"M", "m", "F"}, IgnoreCase, []string{"F", "M"}},
		{[]string{"AA", "Aa", "aa"}, RespectCase, []string{"AA", "Aa", "aa"}},
		{[]string{"9007199254740993", "9007199254740992"}, GuessCase, []string{"9007199254740992", "9007199254740993"}},
	} {
		r := prepare(t, "x,kind\n"+lines(len(tt.cells), func(i int) string { return "0.5," + tt.cells[i] }), Options{Label: "kind", Case: tt.letterCase})
		equal(t, fmt.Sprint(tt.cells), r.Labels[0].Classes, tt.want...)
	}
}

func TestManyNumberedClassesAreClasses(t *testing.T) {
	even := prepare(t, "x,class\n"+lines(200, func(i int) string { return fmt.Sprint("0.5,", i/5) }), Options{})
	declared := prepare(t, "x,class\n"+lines(201, func(i int) string { return fmt.Sprint("0.5,", 25*(i/5)) }), Options{Label: "class", Categorical: []string{"class"}})
	equal(t, "classes", []int{len(even.Labels[0].Classes), len(declared.Labels[0].Classes)}, 40, 41)
}

func TestColumnsByNameOrNumber(t *testing.T) {
	parsed := read(t, "Petal  Width,a,A,1,twin,twin\n1,2,3,4,5,6\n", table.WithHeader)
	for name, want := range map[string]int{" petal width": 0, "a": 1, "A": 2, "1": 3, "2": 1, "6": 5, "twin": -1, "7": -1, "0": -1} {
		if got, err := FindColumn(parsed, name); want < 0 && err == nil || want >= 0 && (err != nil || got != want) {
			t.Errorf("%q is column %d (%v), want %d", name, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, tt := range []struct {
		text    string
		options Options
		want    string
	}{
		{mixed, Options{Label: "knid"}, `no column "knid"; choose from id, size, colour, kind`},
		{mixed, Options{Label: "kind", Drop: []string{"4"}}, option.Label.Error() + " and " + option.Drop.Error() + ` both name column 4 \(kind\)`},
		{mixed, Options{Drop: []string{"size", "colour"}}, `no column is left`},
		{"length,width,kind\n5.1,3.5,a\n4.9,wide,b\n", Options{Label: "kind"}, `row 3, column 2 \(width\): "wide" is not a number.*` + option.Drop.With("width")},
		{"x,kind\n1,a\n2,b\n-inf,a\n", Options{Label: "kind"}, `row 4, column 1 \(x\): "-inf" is infinite`},
		{"x,kind\n1,a\n1e999,b\ninf,a\n", Options{Label: "kind"}, `row 3, column 1 \(x\): "1e999" is infinite`},
		{"x,kind\n1,a\n2,a\n", Options{Label: "kind"}, `only one class`},
		{"x,kind\n1,a\n2,A\n3,b\n", Options{Label: "kind"}, `differ only in letter case.*` + option.Case.With("ignore")},
		{"x,price\n" + lines(30, func(i int) string { return fmt.Sprintf("1,%d.5", i) }), Options{Label: "price"}, `continuous measurement`},
		{"x,grams\n" + lines(301, func(i int) string { return fmt.Sprint("1,", 25*(i/5)) }), Options{Label: "grams"}, `continuous measurement`},
		{"x,u,v\n1,a,c\n2,b,d\n3,a,d\n", Options{}, `could be u or v`},
		{"x,y\n1,0\n2,1\n3,0\n", Options{}, `no column is clearly the label`},
		{"x,g,kind\n1,p,a\n2,p,b\n", Options{Label: "kind", Group: "g"}, `no row could have a neighbour`},
	} {
		_, err := Prepare(read(t, tt.text, table.WithHeader), tt.options)
		if err == nil || !regexp.MustCompile(tt.want).MatchString(err.Error()) {
			t.Errorf("%.30q: got %v, want %s", tt.text, err, tt.want)
		}
	}
}

func TestIDsAreFoundAndMeasurementsKept(t *testing.T) {
	const n = 200
	random := rand.New(rand.NewPCG(1, 2))
	counting := func(i int) any { return i + 1 }
	for _, tt := range []struct {
		name string // Empty for a file without a header.
		cell func(i int) any
		want Role
	}{
		{"v", counting, RowNumber},
		{"", counting, RowNumber},
		{"v", func(i int) any { return 1001 + i }, RowNumber},
		{"index", func(i int) any { return i%50 + 1 }, RowNumber},
		{"SampleID", func(int) any { return random.IntN(1e6) }, ID},
		{"Sample code number", func(int) any { return 60000 + random.IntN(1e6) }, ID},
		{"patient", func(i int) any { return fmt.Sprint("p", i/4) }, Group},
		{"PATIENTID", counting, ID},
		{"batch_id", func(i int) any { return i / 4 }, ID},
		{"", func(i int) any { return []int{520000, 520000, 5200000}[i%3] + random.IntN(9000) }, ID},
		{"remark", func(i int) any { return fmt.Sprint("text ", i) }, FreeText},
		{"year", func(i int) any { return 1801 + i }, Used},
		{"income", func(int) any { return 20000 + random.IntN(1e5) }, Used},
		{"", func(int) any { return int(1e5 * math.Exp(random.NormFloat64())) }, Used},
		{"", func(int) any { return 101325 + random.IntN(3000) }, Used},
		{"v", func(int) any { return 1 + random.IntN(n) }, Used},
		{"Reynolds number", func(i int) any { return 4000 + 37*i }, Used},
		{"ID", func(int) any { return random.Float64() }, Used},
		{"NO", func(int) any { return random.IntN(80) }, Used},
		{"lipid", func(i int) any { return 3 * i }, Used},
		{"rank", counting, Used},
		{"wavelength_nm", func(i int) any { return 400 + i }, Used},
		{"", func(i int) any { return 1820 + i }, Used},
		{"key", func(int) any { return random.IntN(10) }, Used},
		{"has_id", func(i int) any { return i % 2 }, Used},
		{"id_length", func(i int) any { return 3 + i%5 }, Used},
		{"loan", func(i int) any { return 10000 + 37*i }, Used},
		{"doors", func(i int) any { return []string{"2", "3", "4", "5more"}[i%4] }, Used},
		{"Ticket", func(i int) any { return fmt.Sprint([]string{"PC ", "", "", ""}[i%4], 17000+i) }, FreeText},
		{"order_number", func(i int) any { return 5000 + 3*i }, ID},
		{"movieid", func(i int) any { return 11 * i }, ID},
		{"id2", func(i int) any { return 7 * i }, ID},
		{"X", func(i int) any { return 2 + i + i/3 }, RowNumber},
		{"subject", func(i int) any { return 1 + i%7 }, Group},
		{"subject", func(i int) any { return fmt.Sprint("s", i%7) }, Group},
		{"subject", func(i int) any { return []string{"art", "law", "music"}[i%3] }, Used},
		{"num_passenger", func(i int) any { return i % 40 }, Used},
	} {
		order := random.Perm(n)
		text, header := lines(n, func(i int) string { return fmt.Sprintf("0.5,%v,%d", tt.cell(order[i]), i%2) }), table.WithoutHeader
		if tt.name != "" {
			text, header = "x,"+tt.name+",kind\n"+text, table.WithHeader
		}
		for _, keep := range [][]string{nil, {"2"}} {
			r, err := Prepare(read(t, text, header), Options{Label: "3", Keep: keep})
			if err != nil {
				t.Fatal(err)
			}
			if got := r.Description.Columns[1].Role; keep == nil && got != tt.want || keep != nil && got != Used {
				t.Errorf("%q, such as %v, keeping %v: %s, want %s", tt.name, tt.cell(7), keep, got, tt.want)
			}
		}
	}
}

func TestShufflingChangesNoCell(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(cells ...string) string { return cells[random.IntN(len(cells))] }
	names, rows := []string{"id", "u", "v", "colour", "kind"}, make([][]string, 60)
	for i := range rows {
		rows[i] = []string{fmt.Sprint(i), pick("", "0.1", "0.7", "3"), fmt.Sprint(random.Float64()), pick("Red", "red", "blue", ""), pick("one", "ONE", "two", "")}
	}
	cellsByName := func() []string {
		order := random.Perm(len(names))
		line := func(cells []string) string {
			return strings.ReplaceAll(strings.TrimSuffix(lines(len(order), func(j int) string { return cells[order[j]] }), "\n"), "\n", ",")
		}
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		r := prepare(t, line(names)+"\n"+lines(len(rows), func(i int) string { return line(rows[i]) }), Options{})
		ids := r.Rows.Aside[slices.IndexFunc(r.Rows.Aside, func(c TextColumn) bool { return c.Role == ID })].Texts
		var cells []string
		for i, id := range ids {
			for j, name := range r.Names.Columns {
				cells = append(cells, fmt.Sprintln(id, name, r.Features.At(i, j), r.Labels[0].ClassOf[i], r.Labels[0].Classes))
			}
		}
		return slices.Sorted(slices.Values(cells))
	}
	want := cellsByName()
	for range 20 {
		equal(t, "cells", cellsByName(), want...)
	}
}

func TestNewRowsAreEncodedAsTheFirst(t *testing.T) {
	first := prepare(t, mixed, Options{})
	like := func(text string, header table.Header) (*Result, error) {
		return PrepareLike(read(t, text, header), first.Encoding, first.Unfilled)
	}
	r, err := like("KIND,extra,colour,Size\nb,1,RED,\nc,2,pink,50\n,3,blue,60\n", table.WithHeader)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "features", r.Features.Data, 4, 0, 1, 50, 0, 0, 60, 1, 0)
	equal(t, "classes", r.Labels[0].Classes, "a", "b", "c")
	equal(t, "labels", r.Labels[0].ClassOf, 1, 2, -1)
	for _, text := range []string{"1,2,blue,a\n", "1,2,blue\n", "2,blue\n"} {
		if r, err = like(text, table.WithoutHeader); err != nil {
			t.Fatal(err)
		}
		equal(t, text, r.Features.Data, 2, 1, 0)
	}
	for text, want := range map[string]string{"size,kind\n1,a\n": "lacks 1 column of the first table: colour", "size,colour\nbig,red\n": `"big" is not a finite number`} {
		if _, err := like(text, table.WithHeader); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func BenchmarkPrepare(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	parsed := read(b, lines(20000, func(i int) string {
		return fmt.Sprint(i, ",", strings.ReplaceAll(lines(50, func(int) string { return fmt.Sprint(random.IntN(256)) }), "\n", ","), "class", i%3)
	}), table.WithoutHeader)
	for b.Loop() {
		if _, err := Prepare(parsed, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
