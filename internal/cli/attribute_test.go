package cli

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/fetch"
	"whichnorm/fetch/catalog"
	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/sys/sharedtest"
)

func novels(t *testing.T) []string {
	paths, err := filepath.Glob(sharedtest.Path(t, "novels", "*.txt"))
	if err != nil || len(paths) != 9 {
		t.Fatalf("%d novels, %v", len(paths), err)
	}
	return paths
}

func TestHeldOutNovelsFindTheirAuthorsAndAbsentOnesAreFlagged(t *testing.T) {
	db := filepath.Join(t.TempDir(), "results.db")
	attribute := func(unknown ...string) string {
		args := []string{"attribute", sharedtest.Path(t, "novels"), "--db", db}
		for _, path := range unknown {
			args = append(args, "--unknown", path)
		}
		out, err := exec.Command("whichnorm", args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	const outside, doubted = "no candidate is near enough", "its author may be absent"
	var present, absent string
	for _, path := range novels(t) {
		name, out := strings.TrimSuffix(filepath.Base(path), ".txt"), attribute(path)
		if author, _, _ := strings.Cut(name, "_"); !strings.Contains(out, name+": nearest to "+author+",") {
			t.Errorf("%s is outside, or goes to another:\n%s", name, out)
		}
		present += out
	}
	for byOneAuthor := range slices.Chunk(novels(t), 3) {
		absent += attribute(byOneAuthor...)
	}
	t.Logf("%d of the 9 held-out novels are doubted", strings.Count(present, doubted))
	if strings.Count(absent, outside) != 9 {
		t.Errorf("an absent author is named with confidence:\n%s", absent)
	}
}

func TestNovelsGiveTheFrequenciesOfThePublishedTable(t *testing.T) {
	entry, err := catalog.Find("novels-en")
	if err != nil {
		t.Fatal(err)
	}
	published, err := fetch.Client{Mirror: sharedtest.Path(t, "mirror")}.Get(t.Context(), entry)
	if err != nil {
		t.Fatal(err)
	}
	words := published.Names.Columns[:1000]
	everyWord := stylometry.Text{Frequencies: [][]float64{slices.Repeat([]float64{1}, len(words))}}
	for _, path := range novels(t) {
		data, _ := os.ReadFile(path)
		// The table's makers cut words at curly apostrophes, which one novel has.
		text, err := tokens.Split(bytes.ReplaceAll(data, []byte("’"), []byte(" ")))
		if err != nil {
			t.Fatal(err)
		}
		c, err := stylometry.NewCorpus(t.Context(), []stylometry.Text{everyWord}, []stylometry.Text{{Tokens: text}}, stylometry.Options{Features: stylometry.Features{N: 1}, Most: len(words), Words: words})
		if err != nil {
			t.Fatal(err)
		}
		want := published.Features.Row(slices.Index(published.Names.Rows, strings.TrimSuffix(filepath.Base(path), ".txt")))
		var worst float64
		var word string
		for j, got := range c.Unknown.Rows.Row(0) {
			if gap := math.Abs(got - want[j]); gap > worst {
				worst, word = gap, words[j]
			}
		}
		// They also kept a stray hyphen before a word, as in "to lead -this".
		if occurrences := worst * float64(len(text.IDs)) / 100; math.Round(occurrences) > 1 {
			t.Errorf("%s: %q is off by %.2f occurrences", filepath.Base(path), word, occurrences)
		}
	}
}

func TestStylometryReportsAgreeWithTheShell(t *testing.T) {
	db := filepath.Join(t.TempDir(), "results.db")
	csvOutput(t, exec.Command("whichnorm", "run", "stylometry", "--p", "0.3,1,2", "--skip", "novels-pl", "--mirror", sharedtest.Path(t, "mirror"), "--db", db, "--format", "csv"))
	compareReportsWithShell(t, db, "stylometry-")
	csvOutput(t, exec.Command("whichnorm", "attribute", sharedtest.Path(t, "novels"), "--unknown", novels(t)[0], "--db", db, "--format", "csv"))
	compareReportsWithShell(t, db, "attribute-")
}

func TestExcerptsAreComparedWithSlicesOfTheirLength(t *testing.T) {
	all, db := novels(t), filepath.Join(t.TempDir(), "results.db")
	// best attributes 7,000 words from the middle of some novels, to the other novels.
	best := func(unknown ...string) [][]string {
		folder := t.TempDir()
		args := []string{"attribute", folder, "--db", db, "--format", "csv"}
		for _, path := range all {
			data, err := os.ReadFile(path)
			copied := filepath.Join(folder, filepath.Base(path))
			if slices.Contains(unknown, path) {
				words := bytes.Fields(data)
				data, args = bytes.Join(words[len(words)/2:][:7000], []byte(" ")), append(args, "--unknown", copied)
			}
			if err := cmp.Or(err, os.WriteFile(copied, data, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		return slices.DeleteFunc(csvOutput(t, exec.Command("whichnorm", args...)), func(claim []string) bool { return claim[1] != "1" })
	}
	var accepted, flagged int
	for _, path := range all {
		if claim := best(path)[0]; strings.HasPrefix(claim[0], claim[2]) && claim[5] == "0" {
			accepted++
		}
	}
	for byOneAuthor := range slices.Chunk(all, 3) {
		for _, claim := range best(byOneAuthor...) {
			if claim[5] == "1" {
				flagged++
			}
		}
	}
	if t.Logf("%d of 9 excerpts are accepted, and %d of 9 by absent authors flagged", accepted, flagged); accepted < 8 || flagged < 9 {
		t.Fail()
	}
}
