package stylometry

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/analysis/stylometry/tokens"
)

func text(name, author, words string) Text {
	split, err := tokens.Split([]byte(words))
	if err != nil {
		panic(err)
	}
	return Text{Title: Title{Name: name, Author: author}, Tokens: split}
}

func buildCorpus(t *testing.T, known, unknown []Text, o Options) *Corpus {
	t.Helper()
	c, err := NewCorpus(t.Context(), known, unknown, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFeaturesOfSlices(t *testing.T) {
	for _, tt := range []struct {
		features string
		slice    int
		want     string
	}{
		{"words", 0, "a|żb|a|żb|c"},
		{"words", 2, "a|żb/a|żb"},
		{"words", 9, "a|żb|a|żb|c"},
		{"word-2grams", 0, "a żb|żb a|a żb|żb c"},
		{"w2", 2, "a żb/a żb"},
		{"chars", 3, "a ␣ ż|␣ ż b|ż b ␣|b ␣ a"},
	} {
		f, err := ParseFeatures(tt.features)
		if err != nil {
			t.Fatal(err)
		}
		p := f.Profile(text("", "", "A żb, a ŻB c").Tokens, tt.slice)
		var parts []string
		for _, slice := range p.Slices {
			var features []string
			for _, id := range slice {
				features = append(features, p.Features[id])
			}
			parts = append(parts, strings.Join(features, "|"))
		}
		if got := strings.Join(parts, "/"); got != tt.want {
			t.Errorf("%s in slices of %d: got %q, want %q", tt.features, tt.slice, got, tt.want)
		}
	}
}

func TestTheTableEqualsPlainCounting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(r, 1.2, 1, 600)
	var known []Text
	var counts []map[string]int
	totals, textsWith := make(map[string]int), make(map[string]int)
	for i := range 6 {
		words, own := make([]string, 300+100*i), make(map[string]int)
		for j := range words {
			rank := rune(zipf.Uint64())
			words[j] = string([]rune{'a' + rank%26, 'a' + rank/26})
			totals[words[j]]++
			if own[words[j]]++; own[words[j]] == 1 {
				textsWith[words[j]]++
			}
		}
		known, counts = append(known, text("t", "a", strings.Join(words, " "))), append(counts, own)
	}
	for _, o := range []Options{{Most: 10}, {Most: 40, Culling: 50}, {Most: 1000, Culling: 100}} {
		o.Features.N = 1
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(totals)), func(w string) bool { return float64(textsWith[w]) < o.Culling*6/100 })
		slices.SortStableFunc(want, func(a, b string) int { return totals[b] - totals[a] })
		c := buildCorpus(t, known, nil, o)
		if want = want[:min(len(want), 2*o.Most)]; !slices.Equal(c.Words, want) {
			t.Fatalf("%+v gives %v, want %v", o, c.Words, want)
		}
		for i, own := range counts {
			for j, word := range want {
				if got := c.Known.Rows.At(i, j); got != 100*float64(own[word])/float64(300+100*i) {
					t.Fatalf("text %d has %s %d times, at the frequency %v", i, word, own[word], got)
				}
			}
		}
		with := buildCorpus(t, known, []Text{text("u", "", strings.Repeat("new "+want[len(want)-1]+" ", 5000))}, o)
		if !slices.Equal(with.Words, c.Words) || !reflect.DeepEqual(with.Known, c.Known) {
			t.Errorf("%+v: an unknown text changes the table", o)
		}
	}
}

func TestSiftHoldsOutAndDropsCopies(t *testing.T) {
	texts := []Text{text("a1", "a", "one two"), text("a2", "a", "ONE,\r\ntwo"), text("a3", "a", "it's so"), text("b1", "b", "four"), text("u", "", "It’s so.")}
	quiet := func(string, ...any) {}
	known, unknown, err := Sift(t.Context(), texts, quiet)
	if err != nil || len(known) != 2 || known[0].Name != "a1" || known[1].Name != "b1" || len(unknown) != 1 {
		t.Errorf("got %v and %v, %v", known, unknown, err)
	}
	if _, _, err := Sift(t.Context(), append(texts, text("c1", "c", "Four")), quiet); err == nil || !strings.Contains(err.Error(), "b1 and c1") {
		t.Errorf("one text under two authors gives %v", err)
	}
}
