package study

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/sharedtest"
)

func runPaper(t *testing.T, name string) *sqlx.DB {
	t.Helper()
	if testing.Short() || cpu.Best < cpu.AVX2 {
		t.Skip("runs the whole study, which takes minutes without vector kernels")
	}
	s, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return runStudy(t, filepath.Join(t.TempDir(), "results.db"), s, Options{Seed: s.Seed}, fixedCode)
}

// wantCounts runs queries that each count something.
func wantCounts(t *testing.T, db *sqlx.DB, counts map[string]int) {
	t.Helper()
	for query, want := range counts {
		var got int
		if err := db.Get(&got, "SELECT count(*) FROM "+query); err != nil || got != want {
			t.Errorf("%s: got %d, %v; want %d", query, got, err, want)
		}
	}
}

func TestConcentrationStudyMatchesThePaper(t *testing.T) {
	file, err := os.Open(sharedtest.Path(t, "reference", "concentration_published.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	db, worst := runPaper(t, "concentration"), 0.0
	for _, record := range records[1:] {
		want, err := strconv.ParseFloat(record[3], 64)
		if err != nil {
			t.Fatal(err)
		}
		var cv float64
		if err := db.Get(&cv, `SELECT cv FROM concentration WHERE d = ? AND distance = ? AND rc > 0`, record[0], "l"+record[1]); err != nil {
			t.Fatalf("%v: %v", record, err)
		}
		worst = max(worst, math.Abs(cv/want-1))
	}
	if t.Logf("CV is within %.2f%% of the paper's", 100*worst); worst > 0.02 {
		t.Error("that is over 2%")
	}
	wantCounts(t, db, map[string]int{
		"concentration": 44 * 8,
		// Two runs of 1,000 draws differ by up to 0.016 in standard deviation.
		"concentration_table1 WHERE abs(share - published) < 0.04": 24,
		"concentration_table1 WHERE d = 1 AND share = 0":           3,
	})
}

func TestExponentStudyMatchesThePaper(t *testing.T) {
	const controls = "dataset IN ('torus-5', 'sierpinski')"
	wantCounts(t, runPaper(t, "exponent"), map[string]int{
		"exponents WHERE abs(q / published - 1) < 0.08":                                            5,
		"exponents WHERE abs(q / dimension - 1) < 0.02 AND " + controls:                            2,
		"exponents JOIN exponent_orders USING (task_id) WHERE erlang < 0.03 AND " + controls:       20,
		"exponents JOIN exponent_orders USING (task_id) WHERE erlang > 0.1 AND d >= 20":            20,
		"exponents JOIN exponent_orders USING (task_id) WHERE beta < 0.03 AND j IN (1, 5)":         14,
		"exponents JOIN exponent_differences USING (task_id, q) WHERE abs(difference - 1) < 0.075": 70,
	})
}

func TestSimulationsRefuseWhatTheyCannotRun(t *testing.T) {
	for text, want := range map[string]string{
		"[concentration]\npoints = 0":                           "points = 0 is out of range; use 3 to",
		"[concentration]\ndimensions = [2, -1]":                 "dimensions = -1 is out of range",
		"[concentration]\ndimensions = []":                      "an empty list",
		"[concentration]\ntable_points = [2]":                   "table_points = 2 is out of range",
		"[exponent]\npoints = 10":                               "points = 10 is out of range; use 11 to",
		"[exponent]\npoints = 1000000\ncube = [5000]":           "past the limit",
		"[exponent]\ncube = []\ntorus = []\nsierpinski = false": "no set to draw",
		"[exponent]\ntorus = [9]":                               "for the wrapped copies of 32000 points",
		"[exponent]\ntorus = [5000]":                            "half way round",
		wine + "[contrast]\nsample = 0":                         "sample = 0 is out of range",
		wine + "[contrast]\nscaling = []":                       "an empty list",
		wine + "[contrast]\nscaling = ['unit']":                 `"unit" is not a scaling`,
	} {
		if _, err := build(text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
