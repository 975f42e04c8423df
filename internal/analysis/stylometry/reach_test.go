package stylometry

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/sys/sharedtest"
)

// flagged counts the texts that are outside, by candidates and then by strangers.
type flagged struct{ outside, of [2]float64 }

// add tries some texts, whose authors are set, as unknown ones.
func (f *flagged) add(t *testing.T, s Setting, known, unknown []Text, words []string) {
	c, err := NewCorpus(t.Context(), known, unknown, Options{Features: Features{N: 1}, Most: s.Features, Words: words})
	if err != nil {
		t.Fatal(err)
	}
	fits, _, _ := s.Reach(t.Context(), c)
	for text, fit := range fits {
		kind := 1
		if slices.Contains(c.Authors().Classes, unknown[text].Author) {
			kind = 0
		}
		if f.of[kind]++; fit.Outside() {
			f.outside[kind]++
		}
	}
}

// check allows the candidates one text in 20, and two standard errors of that.
func (f flagged) check(t *testing.T, name string, leastStrangers float64) {
	t.Logf("%s: outside are %v of %v by candidates, and %v of %v by strangers", name, f.outside[0], f.of[0], f.outside[1], f.of[1])
	if f.outside[0]/f.of[0] > 0.05+2*math.Sqrt(0.05*0.95/min(f.of[0], 200)) || f.outside[1] < leastStrangers*f.of[1] {
		t.Errorf("%s: the rates are off", name)
	}
}

func TestOutsideRatesOnMadeUpTexts(t *testing.T) {
	for _, size := range []struct {
		texts, authors int
		leastStrangers float64
	}{{6, 3, 0.5}, {12, 3, 0.9}, {40, 10, 0.9}} {
		r := rand.New(rand.NewPCG(5, 6))
		var counts [2]flagged
		for i := range 40 {
			first := 100 * i
			known, unknown := texts(r, size.texts, first, size.authors), append(texts(r, 10, first, size.authors), texts(r, 5, first+50, 5)...)
			for m := range counts {
				counts[m].add(t, Setting{NamedMethods()[m], 40}, known, unknown, nil)
			}
		}
		for m, f := range counts {
			f.check(t, fmt.Sprint(size.texts, " texts, ", NamedMethods()[m].Name), size.leastStrangers)
		}
	}
}

// Where the authors barely differ and rare words abound, the z-scores of few texts
// move the most when one is held out.
func TestOutsideRatesOnFaintAuthors(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	faint := func(n int) (all []Text) {
		for i := range n {
			var words []string
			for len(words) < 1000 {
				if rank := rune(math.Pow(300, r.Float64())); int(rank)%3 == i%3 || r.Float64() < 0.7 {
					words = append(words, string([]rune{'a' + rank%26, 'a' + rank/26}))
				}
			}
			split, _ := tokens.Split([]byte(strings.Join(words, " ")))
			all = append(all, Text{Title: Title{Author: fmt.Sprint(i % 3)}, Tokens: split})
		}
		return all
	}
	var f flagged
	for range 100 {
		f.add(t, Setting{NamedMethods()[0], 300}, faint(12), faint(6), nil)
	}
	f.check(t, "faint authors", 0)
}

func TestOutsideRatesOnPublishedTables(t *testing.T) {
	// Real authors vary so much that most strangers pass. The floors keep what is caught today.
	for name, leastStrangers := range map[string]float64{"novels-en": 0.4, "novels-pl": 0.1, "lee": 0.1, "galbraith": 0.8} {
		entry, err := catalog.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		table, err := fetch.Client{Mirror: sharedtest.Path(t, "mirror")}.Get(t.Context(), entry)
		if err != nil {
			t.Fatal(err)
		}
		// Each fold takes a fifth of the texts, and then a fifth of the authors.
		const folds = 5
		var f flagged
		for fold := range 2 * folds {
			var authors []string
			var known, unknown []Text
			for row, title := range table.Names.Rows {
				author, _, _ := strings.Cut(title, "_")
				if !slices.Contains(authors, author) {
					authors = append(authors, author)
				}
				text := Text{Title: Title{Author: author}, Frequencies: [][]float64{table.Features.Row(row)}}
				if fold == row%folds || fold == folds+slices.Index(authors, author)%folds {
					unknown = append(unknown, text)
				} else {
					known = append(known, text)
				}
			}
			if unknown != nil {
				f.add(t, Setting{NamedMethods()[0], 300}, known, unknown, table.Names.Columns)
			}
		}
		f.check(t, name, leastStrangers)
	}
}

func TestTheLimitOfFewDistancesIsStudents(t *testing.T) {
	// The 95% point of t with 2 degrees of freedom is 0.9 x sqrt(2/0.19).
	if got, want := limit([]float64{1, 2, 3}, 3, 0.05), 2+0.9*math.Sqrt(2/0.19)*math.Sqrt(4.0/3); math.Abs(got-want) > 1e-9 {
		t.Errorf("the limit is %v, want %v", got, want)
	}
}

func TestOnePairOfTextsTestsNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	fits, reach, _ := Setting{Delta, 40}.Reach(t.Context(), build(t, texts(r, 4, 0, 3), texts(r, 1, 0, 1), 0))
	if fits[0] != Untested || !math.IsNaN(reach) {
		t.Errorf("the fit is %v, and the reach %v", fits[0], reach)
	}
}

func TestAnotherLanguageIsOutsideUnderEveryDistance(t *testing.T) {
	foreign, _ := tokens.Split([]byte("ёж йод"))
	c := build(t, texts(rand.New(rand.NewPCG(7, 8)), 9, 0, 3), []Text{{Tokens: foreign}}, 0)
	for _, method := range NamedMethods() {
		if fits, _, err := (Setting{method, 40}).Reach(t.Context(), c); err != nil || fits[0] != Foreign {
			t.Errorf("%s gives %v, %v", method.Name, fits, err)
		}
	}
}
