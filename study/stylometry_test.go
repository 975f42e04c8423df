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

	"whichnorm/internal/sys/sharedtest"
)

// A departure is how far one of our points lies from a reference's.
type departure struct{ gap, standardError float64 }

// departures returns each corpus's departures from a reference of the given share.
func departures(t *testing.T, db *sqlx.DB, reference string, share float64) map[string][]departure {
	type point struct {
		Dataset     string
		Features, P float64
	}
	var rows []struct {
		point
		F1, SE float64
	}
	err := db.Select(&rows, `SELECT dataset, features, p, macro_f1 AS f1, coalesce(sd, 0) / 10 AS se FROM feature_bootstrap WHERE share = ?`, share)
	if err != nil || len(rows) != 4000 {
		t.Fatalf("share %v has %d rows, %v", share, len(rows), err)
	}
	rowOf := make(map[point]int)
	for i, row := range rows {
		rowOf[row.point] = i
	}
	text, err := os.ReadFile(sharedtest.Path(t, "reference", reference))
	if err != nil {
		t.Fatal(err)
	}
	records, _ := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	found := make(map[string][]departure)
	for _, record := range records[1:] {
		number := func(field int) float64 { x, _ := strconv.ParseFloat(record[field], 64); return x }
		i, ok := rowOf[point{record[0], number(1), number(2)}]
		if !ok {
			t.Fatalf("no row for %v", record)
		}
		found[record[0]] = append(found[record[0]], departure{rows[i].F1 - number(3), rows[i].SE})
	}
	if len(found) != 4 {
		t.Fatalf("%s covers %d corpora", reference, len(found))
	}
	return found
}

func TestStylometryStudyMatchesTheReferences(t *testing.T) {
	s, err := Load("stylometry")
	if err != nil {
		t.Fatal(err)
	}
	db := runStudy(t, filepath.Join(t.TempDir(), "results.db"), s, Options{Mirror: sharedtest.Path(t, "mirror"), Seed: s.Seed}, fixedCode)
	for corpus, all := range departures(t, db, "stylometry_all_words.csv", 1) {
		for _, d := range all {
			if math.Abs(d.gap) > 1e-9 {
				t.Errorf("%s with all words is off by %g", corpus, d.gap)
			}
		}
	}
	for corpus, all := range departures(t, db, "stylometry_published.csv", 0.5) {
		var largest, mean, chance, widest float64
		for _, d := range all {
			// Both sides are means of 100 draws, and the mean of |N(0, 2s²)| is 2s/√π.
			largest, mean = max(largest, math.Abs(d.gap)), mean+math.Abs(d.gap)/float64(len(all))
			chance, widest = chance+2*d.standardError/math.SqrtPi/float64(len(all)), max(widest, math.Sqrt2*d.standardError)
		}
		t.Logf("%s: largest %.4f, mean %.4f; chance alone gives a mean of %.4f", corpus, largest, mean, chance)
		if mean > 1.25*chance || largest > 4*widest {
			t.Errorf("%s is farther from the authors' curves than the draws explain", corpus)
		}
		// The fixed tolerances can hold only where chance alone stays within them. On
		// lee it does not: even the mean of 10,000 draws is 0.029 from one of the
		// authors' points, each of which has a standard error of up to 0.011.
		if chance <= 0.006 && (largest > 0.025 || mean > 0.006) {
			t.Errorf("%s is beyond the tolerances", corpus)
		}
	}
}

func TestFeatureBootstrapRunsOnAnyTable(t *testing.T) {
	s, err := Parse("mine.toml", []byte(`datasets = ["embedded:wine"]
[feature_bootstrap]
features = [500, 4]
p = [1, inf]
distance = ["cosine"]
draws = 5
[knn]
p = [1, inf]
distance = ["cosine"]
k = [1]
scaling = ["zscore"]`))
	if err != nil {
		t.Fatal(err)
	}
	db := runStudy(t, filepath.Join(t.TempDir(), "results.db"), s, Options{}, fixedCode)
	var rows, agreeing int
	err = db.QueryRow(`SELECT count(*), sum(b.features = 13 AND b.share = 1 AND abs(b.macro_f1 - s.macro_f1) < 1e-12 AND b.p IS s.p)
		FROM feature_bootstrap b JOIN knn_scores s USING (distance)`).Scan(&rows, &agreeing)
	if err != nil || rows != 12 || agreeing != 3 {
		t.Errorf("%d rows, of which %d on all columns equal the search's; %v", rows, agreeing, err)
	}
	for _, wrong := range []string{"share = [0]", "share = [1.5]", "share = [nan]", "share = []", "draws = 0", "features = [0]"} {
		s, err := Parse("mine.toml", []byte("datasets = [\"embedded:wine\"]\n[feature_bootstrap]\n"+wrong))
		if err == nil {
			_, err = s.Build(Options{})
		}
		if err == nil {
			t.Errorf("%s was accepted", wrong)
		}
	}
}
