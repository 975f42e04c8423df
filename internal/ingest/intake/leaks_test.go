package intake

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/sharedtest"
)

// withColumns returns 120 rows of noise that are sorted into three classes, with more columns.
func withColumns(names string, cells func(i int) any) string {
	random := rand.New(rand.NewPCG(9, 10))
	return "noise,kind," + names + "\n" + lines(120, func(i int) string {
		return fmt.Sprintf("%.3f,%s,%v", random.NormFloat64(), []string{"ash", "elm", "oak"}[i/40], cells(i))
	})
}

func notes(r *Result) string { return strings.Join(r.Description.Notes, "\n") }

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

func TestAColumnThatDecidesTheClassIsNamedInALongTable(t *testing.T) {
	for _, classes := range []int{2, 200} {
		random := rand.New(rand.NewPCG(9, 10))
		text := "noise,kind,dose\n" + lines(4000, func(int) string {
			class := random.IntN(classes)
			return fmt.Sprintf("%.3f,c%d,%.4f", random.NormFloat64(), class, float64(class)+random.Float64()/2)
		})
		if got := notes(prepare(t, text, Options{Label: "kind", Need: LabelRequired})); !strings.Contains(got, "dose alone all but decides") {
			t.Errorf("%d classes: the notes are %q", classes, got)
		}
	}
}

func TestColumnsThatGiveTheLabelAway(t *testing.T) {
	sampled := func(i int) any { return 7 + 9*i + i%4 }
	for _, tt := range []struct {
		names string
		cells func(i int) any
		want  Role
	}{
		{"X", sampled, RowIndex},
		{"X.1", sampled, RowIndex},
		{"...1", sampled, RowIndex},
		{"V1", sampled, RowIndex},
		{"_c0", sampled, RowIndex},
		{"Unnamed: 1", sampled, RowIndex},
		{"level_1", func(i int) any { return i % 40 }, RowIndex},
		{"index", func(i int) any { return 13 * (2 * i / 3) }, RowIndex},
		{"X", func(i int) any { return fmt.Sprint(11*(i/3), []string{"", ".1", ".2"}[i%3]) }, RowIndex},
		{"X", func(i int) any { return float64(37*i%1000) / 10 }, Used},
		{"X,Y", func(i int) any { return fmt.Sprint(sampled(i), ",", i*i%97) }, Used},
		{"V1,V2", func(i int) any { return fmt.Sprint(sampled(i), ",", i*i%97) }, Used},
		{"level_1", func(i int) any { return i % 4 }, Used},

		{"code", func(i int) any { return []float64{2.5, -1, 7}[i/40] }, Recoded},
		{"latin", func(i int) any { return []string{"fraxinus", "ulmus", "quercus"}[i/40] }, Recoded},
		{"gappy", func(i int) any { return []any{"", i / 40}[min(1, i%30)] }, Recoded},
		{"d1,d2", func(i int) any { return fmt.Sprint(flag(i/40 == 1), ",", flag(i/40 == 2)) }, Recoded},
		{"is_oak", func(i int) any { return flag(i/40 == 2) }, Recoded},
		{"acorns", func(i int) any { return flag(i/40 == 2) }, Used},

		{"timestamp", func(i int) any { return float64(i*i) / 128 }, Time},
		{"created_at", func(i int) any { return 1700000000123 + 977*i*i }, Time},
		{"date", func(i int) any { return 20240101 + i%28 }, Time},
		{"Order Date", func(i int) any { return 45000 + i/3 }, Time},
		{"time_s", func(i int) any { return float64(i) / 4 }, Time},
		{"time", func(i int) any { return i * i % 283 }, Used},
		{"reaction_time", func(i int) any { return float64(i) / 4 }, Used},
		{"revenue", func(i int) any { return 1700000000 + 977*i*i }, Used},
	} {
		for _, keep := range [][]string{nil, {"3"}} {
			r := prepare(t, withColumns(tt.names, tt.cells), Options{Label: "kind", Keep: keep})
			if got := r.Description.Columns[2].Role; keep == nil && got != tt.want || keep != nil && got != Used {
				t.Errorf("%s, such as %v, keeping %v: %s, want %s", tt.names, tt.cells(7), keep, got, tt.want)
			}
		}
	}
}

func TestColumnThatAllButDecidesIsNamed(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, tt := range []struct {
		name  string
		cells func(i int) any
		named bool
	}{
		{"slips", func(i int) any { return (i/40 + flag(i%50 == 9)) % 3 }, true},
		{"blurred", func(i int) any { return float64(i/40) + random.Float64()/2 }, true},
		{"noisy", func(i int) any { return float64((i/40+flag(i%50 == 9))%3) + random.Float64()/2 }, true},
		{"subtype", func(i int) any { return fmt.Sprint("s", i/10*7%12) }, true},
		{"overlapping", func(i int) any { return float64(i/40) + random.NormFloat64()/2 }, false},
		{"unrelated", func(int) any { return random.Float64() }, false},
	} {
		r := prepare(t, withColumns(tt.name, tt.cells), Options{Label: "kind"})
		if got := strings.Contains(notes(r), tt.name+" alone all but decides"); got != tt.named || r.Description.Columns[2].Role != Used {
			t.Errorf("%s is a %s, with the notes %q", tt.name, r.Description.Columns[2].Role, notes(r))
		}
	}
}

func TestFewRowsMatchTheLabelByChance(t *testing.T) {
	r := prepare(t, "u,v,kind\n0,1.5,a\n0,2.5,a\n1,0.5,b\n1,3.5,b\n", Options{})
	equal(t, "features", r.Names.Columns, "u", "v")
}

func TestFarOffCodesAreMissing(t *testing.T) {
	for _, tt := range []struct {
		codes       []float64
		low, spread float64
		missing     bool
	}{
		{[]float64{-9999}, 10, 5, true},
		{[]float64{-999, -9999, 9999}, -3, 6, true},
		{[]float64{-999}, 0, 5000, true},
		{[]float64{999.9}, 10, 30, true},
		{[]float64{float64(float32(-99.9))}, 0, 1, true},
		{[]float64{99, 99, 99}, 1, 4, true},
		{[]float64{-32768}, -400, 3000, true},
		{[]float64{9.96921e36}, 0, 300, true},
		{[]float64{99}, 0, 4, false},
		{[]float64{999}, 100, 600, false},
		{[]float64{-999}, -900, 2000, false},
		{[]float64{99999, 99999}, 0, 41310, false},
		{[]float64{8731}, 0, 1, false},
	} {
		text := withColumns("v", func(i int) any {
			if i < len(tt.codes) {
				return tt.codes[i]
			}
			return tt.low + tt.spread*float64(i%17)/16
		})
		r := prepare(t, text, Options{})
		if want := flag(tt.missing) * len(tt.codes); r.Description.Filled() != want || strings.Contains(notes(r), "for missing") != tt.missing {
			t.Errorf("%v among %v + %v: %d cells are filled, with the notes %q", tt.codes, tt.low, tt.spread, r.Description.Filled(), notes(r))
		}
		for _, options := range []Options{{Keep: []string{"v"}}, {OnlyListedMissing: true}} {
			if got := prepare(t, text, options).Features.At(0, 1); got != tt.codes[0] {
				t.Errorf("under %+v, %v becomes %v", options, tt.codes[0], got)
			}
		}
	}
}

func TestCodesAmongNewRows(t *testing.T) {
	for _, firstCell := range []int{2, -9999} {
		first := prepare(t, withColumns("v", func(i int) any { return []int{firstCell, i % 5}[min(i, 1)] }), Options{})
		parsed := read(t, "noise,v\n0.5,-9999\n0.5,-7000\n", table.WithHeader)
		r, err := PrepareLike(parsed, first.Encoding, first.Unfilled)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "v", r.Features.Column(1), 2, -7000)
		equal(t, "the caller's table", parsed.Numbers.Column(1), -9999, -7000)
	}
}

func TestRoundingIsNoSpread(t *testing.T) {
	for _, tt := range []struct {
		cells    []string
		constant bool
	}{
		{[]string{"0.3", "0.30000000000000004"}, true},
		{[]string{"100", "99.9999999999999", "100.000000000001"}, true},
		{[]string{"1", "0.99999994", "1.0000001"}, true},
		{[]string{"0", "5.55111512312578e-17", "-1.1102230246251565e-16"}, true},
		{[]string{"1.5e-15", "2.7e-15"}, false},
		{[]string{"1.5e-200", "2.7e-200"}, false},
		{[]string{"100000000.25", "100000000.5"}, false},
		{[]string{"1000000000000000", "1000000000000001"}, false},
	} {
		v := prepare(t, withColumns("v", func(i int) any { return tt.cells[i%len(tt.cells)] }), Options{}).Features.Column(1)
		if got := slices.Min(v) == slices.Max(v); got != tt.constant {
			t.Errorf("%v: constant is %v", tt.cells, got)
		}
	}
}

func TestDeclaredCategoriesKeepTheirSpelling(t *testing.T) {
	first := prepare(t, "v,kind\n1.1,1.1\n1.10,1.10\n2,1.10\n", Options{Label: "kind", Categorical: []string{"v", "kind"}})
	equal(t, "classes", first.Labels[0].Classes, "1.1", "1.10")
	r, err := PrepareLike(read(t, "v,kind\n1.10,1.1\n2.0,1.10\n1.1,1.1\n", table.WithHeader), first.Encoding, first.Unfilled)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "features", r.Features.Data, 0, 1, 0, 0, 0, 1, 1, 0, 0)
	equal(t, "labels", r.Labels[0].ClassOf, 0, 1, 0)
}

// A real column may go only where it is empty or has one value, and no number may change.
func TestRealTablesKeepEveryFeature(t *testing.T) {
	paths, _ := filepath.Glob(sharedtest.Path(t, "tables", "*", "*.csv"))
	if len(paths) == 0 {
		t.Fatal("no tables")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		options := Options{Label: "target", Drop: []string{"fold"}, Case: RespectCase}
		if filepath.Base(filepath.Dir(path)) == "regression" {
			options.Need = LabelOptional
		}
		parsed := read(t, string(text), table.WithHeader)
		r, err := Prepare(parsed, options)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		at := 0
		for j, use := range r.Description.Columns {
			if !slices.Contains([]Role{Used, Label, Dropped, Empty, Constant}, use.Role) {
				t.Errorf("%s: %s is left out (%s)", filepath.Base(path), use.Name, use.Role)
			}
			same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
			if use.Role == Used && !use.Coded && !slices.EqualFunc(r.Unfilled.Column(at), parsed.Numbers.Column(j), same) {
				t.Errorf("%s: %s has changed: %s", filepath.Base(path), use.Name, notes(r))
			}
			at += use.Features
		}
	}
}

func TestDatesAreNoCategories(t *testing.T) {
	text := withColumns("seen", func(i int) any { return fmt.Sprint("1970-01-0", 1+i%3) })
	left := prepare(t, text, Options{})
	equal(t, "features", left.Names.Columns, "noise")
	equal(t, "ranks", left.Times.Columns[0].Values[:4], 0, 40, 80, 0)
	equal(t, "features as categories", []int{prepare(t, text, Options{Categorical: []string{"seen"}}).Features.Cols}, 4)

	kept := prepare(t, text, Options{Keep: []string{"seen"}})
	r, err := PrepareLike(read(t, "noise,seen\n0.5,1970-01-11\n0.5,\n", table.WithHeader), kept.Encoding, kept.Unfilled)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "seconds", r.Features.Column(1), 864000, 86400)
}

func TestClassMayBeALevelOfTheIndex(t *testing.T) {
	parsed := read(t, withColumns("at", func(i int) any { return 7 * i }), table.WithHeader)
	parsed.Columns[1].Index, parsed.Columns[2].Index = true, true
	r, err := Prepare(parsed, Options{})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "label and features", append(r.Names.Columns, r.Labels[0].Name), "noise", "kind")
}
