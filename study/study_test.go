package study

import (
	"slices"
	"strings"
	"testing"

	"whichnorm/pipeline"
	"whichnorm/sql/reports"
)

func TestBuiltinStudiesBuild(t *testing.T) {
	for _, name := range Builtin() {
		s, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		if graph, err := s.Build(Options{}); err != nil || graph.Len() == 0 || s.Name != name {
			t.Errorf("%s, named %s, gives no graph: %v", name, s.Name, err)
		}
		for _, report := range s.Reports {
			if _, found := reports.Find(report); !found {
				t.Errorf("%s lists the unknown report %s", name, report)
			}
		}
	}
}

func build(text string, options Options) (*pipeline.Graph, error) {
	s, err := Parse("mine.toml", []byte(text))
	if err != nil {
		return nil, err
	}
	return s.Build(options)
}

const wine = "datasets = ['embedded:wine']\n[knn]\n"

func TestMistakesNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"dataset = []\n[knn]":                "line 1: unknown key dataset",
		wine + "k = [3]\nnorms = [1]":        "line 4: unknown key knn.norms",
		"[kn]":                               "line 1: unknown key kn",
		wine + "p = [1,\n 0]":                "p = 0 gives no distance",
		wine + "p = [nan]":                   "p = nan gives no distance",
		wine + "k = [0]":                     "[knn]: k = 0 is no number of neighbours",
		wine + "k = [2.5]":                   "k = 2.5 is no number of neighbours",
		wine + "scaling = ['unit']":          `[knn]: "unit" is not a scaling`,
		wine + "ties = ['random']":           `line 3: "random"`,
		wine + "distance = ['hamming']":      `line 3: "hamming" is not a distance`,
		wine + "k = [3":                      "line 3: ",
		wine + "k = []":                      "[knn]: an empty list",
		wine + "p = []":                      "[knn]: an empty list",
		"datasets = ['wine']":                "asks for no analysis",
		"[knn]":                              "[knn] has no data set",
		"datasets = ['vine']\n[knn]":         `no data set "vine"`,
		"datasets = ['wine', 'Wine']\n[knn]": "two data sets are named wine",
	} {
		if _, err := build(text, Options{}); err == nil || !strings.HasPrefix(err.Error(), "mine.toml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestFlagsReplaceTheStudysLists(t *testing.T) {
	var three Exponent
	if err := three.UnmarshalText([]byte("3.0")); err != nil {
		t.Fatal(err)
	}
	const text = "\uFEFF" + wine + "p = [2, 2.0, inf]\ndistance = ['cosine', 'euclidean']\nscaling = ['ZScore', 'zscore']"
	for _, tt := range []struct {
		flags Grid
		want  []string
	}{
		{Grid{}, []string{"wine/zscore/l2", "wine/zscore/linf", "wine/zscore/cosine"}},
		{Grid{P: []Exponent{three}}, []string{"wine/zscore/l3"}},
	} {
		graph, err := build(text, Options{Grid: tt.flags})
		if err != nil {
			t.Fatal(err)
		}
		statuses, err := pipeline.Status(graph, pipeline.Options{CodeHash: func(string) (string, error) { return "", nil }})
		var searches []string
		for _, s := range statuses {
			if s.Node.Stage() == "neighbors" {
				searches = append(searches, s.Node.Name())
			}
		}
		if err != nil || !slices.Equal(searches, tt.want) {
			t.Errorf("the searches are %q, %v; want %q", searches, err, tt.want)
		}
	}
}
