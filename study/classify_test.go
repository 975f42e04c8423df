package study

import (
	"math"
	"path/filepath"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

// The expected means are those of an independent implementation, on other splits.
func TestLorentzianStudyMatchesAnIndependentRun(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the whole study")
	}
	s, err := Load("lorentzian")
	if err != nil {
		t.Fatal(err)
	}
	db := runStudy(t, filepath.Join(t.TempDir(), "results.db"), s, Options{Mirror: sharedtest.Path(t, "mirror"), Seed: s.Seed}, fixedCode)
	settings := [][2]string{{"ldcmf", "published"}, {"ldcmf", "nested"}, {"control", "nested"}, {"svm-rbf", "all"}}
	for set, percents := range map[string][4]float64{
		"gesture": {88.0, 84.1, 84.8, 90.0}, "seeds": {98.8, 95.0, 95.1, 94.6}, "magic": {79.2, 72.9, 74.3, 77.7},
		"wine": {99.3, 95.7, 96.4, 98.4}, "wpbc": {81.6, 73.6, 74.4, 77.1},
	} {
		for i, want := range percents {
			var got float64
			err := db.Get(&got, `SELECT 100 * accuracy FROM classifier_scores WHERE dataset = ? AND method = ? AND tuning = ?`, set, settings[i][0], settings[i][1])
			if err != nil || math.Abs(got-want) > 2.5 {
				t.Errorf("%s %v scores %.1f, want %.1f: %v", set, settings[i], got, want, err)
			}
		}
	}
	var alike int
	err = db.Get(&alike, `SELECT count(*) FROM classifier_sets JOIN lorentzian_paper USING (dataset, n, d, train_rows, test_rows)`)
	if err != nil || alike != 5 {
		t.Errorf("%d sets have the shape of the paper's Table 1: %v", alike, err)
	}
}
