package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/numeric/random"
)

func TestNoReductionFindsClassesInNoise(t *testing.T) {
	r, folder, table := random.New(1, "test"), t.TempDir(), [][]string{{"kind"}}
	for j := range 2000 {
		table[0] = append(table[0], fmt.Sprint("x", j))
	}
	for row := range 100 {
		line := []string{"ab"[row%2:][:1]}
		for range 2000 {
			line = append(line, fmt.Sprintf("%.3f", r.NormFloat64()))
		}
		table = append(table, line)
	}
	writeCells(t, filepath.Join(folder, "t.csv"), table)
	const reductions = "pca:10,mds,mds-nonmetric,loadings:5,factors:5,cluster:5,forward:10,backward:5,exhaustive:2,pareto:20"
	records, stderr, err := runInFolder(t, folder, "compare", "t.csv", "--label", "kind", "--reduce", reductions, "--p", "2", "--k", "5", "--scaling", "zscore")
	if err != nil || len(records) != 1+10 || !strings.Contains(stderr, "No setting clearly beats guessing") {
		t.Fatalf("%d lines, %v: %s", len(records), err, stderr)
	}
	// Chance has a deviation of about 0.065 here. Ten columns picked with all labels score 0.8 or more.
	for _, record := range records[1:] {
		if accuracy := mustParseFloat(t, record[slices.Index(records[0], "accuracy")]); math.Abs(accuracy-0.5) > 0.17 {
			t.Errorf("%s scores %v", record[len(record)-1], accuracy)
		}
	}
}

func TestShufflingRowsChangesNoReducedScore(t *testing.T) {
	table := labelledTable(90, 6)
	answer := func(jobs string) [][]string {
		folder := t.TempDir()
		writeCells(t, filepath.Join(folder, "t.csv"), table)
		records, stderr, err := runInFolder(t, folder, "compare", "t.csv", "--label", "kind", "--group", "subject", "--jobs", jobs,
			"--reduce", "pca:2,mds,forward:2,pareto", "--p", "0.01,2", "--scaling", "none,zscore")
		if err != nil {
			t.Fatalf("%v: %s", err, stderr)
		}
		return append(records, []string{stderr})
	}
	want := answer("1")
	slices.Reverse(table[1:])
	if got := answer("3"); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("reversed, it gives %v; want %v", got, want)
	}
}
