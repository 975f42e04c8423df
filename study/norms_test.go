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

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/sharedtest"
	"whichnorm/pipeline"
)

// runStudy brings a study up to date in the database at path.
func runStudy(t *testing.T, path string, s *Study, options Options, codeHash pipeline.CodeHash) *sqlx.DB {
	t.Helper()
	graph, err := s.Build(options)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := store.Open(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if _, err := pipeline.Run(t.Context(), graph, pipeline.Options{Store: opened, Study: s.Name, CodeHash: codeHash}); err != nil {
		t.Fatal(err)
	}
	db := sqlx.MustOpen("sqlite3", store.URI(path, ""))
	t.Cleanup(func() { db.Close() })
	return db
}

func fixedCode(string) (string, error) { return "", nil }

func TestNormsStudyMatchesTheReference(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the whole study")
	}
	s, err := Load("norms")
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Mirror: sharedtest.Path(t, "mirror"), Skip: []string{"gisette", "miniboone"}, Seed: s.Seed}
	db := runStudy(t, filepath.Join(t.TempDir(), "results.db"), s, options, fixedCode)
	t.Run("scores", func(t *testing.T) { checkScores(t, db) })
	t.Run("friedman", func(t *testing.T) {
		var got string
		err := db.Get(&got, `SELECT group_concat(best, ' ') FROM (
			SELECT printf('%s %d %.4f', indicator, tasks, max(mean_rank)) AS best FROM friedman
			WHERE scaling = 'none' AND ties = 'published' AND k = 3 GROUP BY indicator ORDER BY indicator)`)
		if want := "accuracy 34 5.9265 se_sp 34 5.7353 tnnsc 34 6.0294"; err != nil || got != want {
			t.Errorf("the best mean ranks are %q, %v; want %q", got, err, want)
		}
	})
}

type cell struct{ TNNSC, Accuracy, Sensitivity, Specificity float64 }

func (c cell) equals(want cell) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*math.Abs(b) }
	return near(c.TNNSC, want.TNNSC) && near(c.Accuracy, want.Accuracy) && near(c.Sensitivity, want.Sensitivity) && near(c.Specificity, want.Specificity)
}

// checkScores wants every cell equal under shared ties. Under published ones
// rounding decides some ties, so it wants most equal and the others close.
func checkScores(t *testing.T, db *sqlx.DB) {
	var rows []struct {
		Setting string
		cell
	}
	err := db.Select(&rows, `SELECT printf('%s,%s,%s,%d,%d,%s', dataset, scaling, ties, task, k, substr(distance, 2)) AS setting,
		tnnsc, accuracy, sensitivity, specificity FROM knn_scores WHERE k IN (3, 11) AND ci_low <= accuracy AND accuracy <= ci_high`)
	expected := readExpected(t)
	if err != nil || len(rows) != len(expected) {
		t.Fatalf("%d scores lie in their intervals, %v; want %d", len(rows), err, len(expected))
	}
	rounded := 0
	for _, got := range rows {
		want, ok := expected[got.Setting]
		switch {
		case ok && got.equals(want):
		case ok && strings.Contains(got.Setting, "published") && math.Abs(got.Accuracy-want.Accuracy) <= 0.02 && math.Abs(got.TNNSC-want.TNNSC) <= 0.02*want.TNNSC:
			rounded++
		default:
			t.Errorf("%s: got %+v, want %+v", got.Setting, got.cell, want)
		}
	}
	published := len(rows) / 2
	t.Logf("%d of %d cells under published ties differ by rounding", rounded, published)
	if rounded > published/4 {
		t.Error("that is over a quarter")
	}
}

func readExpected(t *testing.T) map[string]cell {
	file, err := os.Open(sharedtest.Path(t, "reference", "knn_expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	expected := make(map[string]cell)
	for _, r := range records[1:] {
		expected[strings.Join(r[:6], ",")] = cell{number(r[6]), number(r[7]), number(r[8]), number(r[9])}
	}
	return expected
}
