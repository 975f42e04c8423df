package reports

import (
	"database/sql"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/query"
	"whichnorm/internal/sys/sharedtest"
)

type claim struct{ reproduced, verdict, note string }

// claims returns the ledger by "STUDY ID".
func (d database) claims() map[string]claim {
	d.t.Helper()
	db, err := query.Open(d.path)
	check(d.t, err)
	defer db.Close()
	table, err := db.Query(d.t.Context(), "SELECT study || ' ' || id, reproduced, verdict, note FROM claims", nil)
	check(d.t, err)
	claims := make(map[string]claim)
	for _, row := range table.Rows {
		claims[row[0].String()] = claim{row[1].String(), row[2].String(), row[3].String()}
	}
	if len(claims) != len(table.Rows) {
		d.t.Fatalf("%d claims have %d rows", len(claims), len(table.Rows))
	}
	return claims
}

func emptyDatabase(t *testing.T) database {
	db := newDatabase(t)
	results, err := store.Open(t.Context(), db.path, func() {})
	check(t, err)
	check(t, results.Close())
	return db
}

// exampleDatabase holds the example's real results under today's views.
func exampleDatabase(t *testing.T) database {
	example := filepath.Join(sharedtest.Root(t), "results.db.example")
	if _, err := os.Stat(example); err != nil {
		t.Skip("results.db.example is absent")
	}
	d := newDatabase(t)
	content, err := os.ReadFile(example)
	check(t, err)
	check(t, os.WriteFile(d.path, content, 0o666))
	upgraded, err := store.Open(t.Context(), d.path, func() {})
	check(t, err)
	check(t, upgraded.Close())
	return d
}

// edited returns a copy of the database after some statements.
func (d database) edited(statements string) database {
	d.t.Helper()
	edited := newDatabase(d.t)
	content, err := os.ReadFile(d.path)
	check(d.t, err)
	check(d.t, os.WriteFile(edited.path, content, 0o666))
	db, err := sql.Open("sqlite3", store.URI(edited.path, "_sync=OFF"))
	check(d.t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	check(d.t, err)
	return edited
}

func TestAnEmptyDatabaseListsEveryClaimAsNotRun(t *testing.T) {
	claims := emptyDatabase(t).claims()
	if len(claims) < 30 {
		t.Errorf("there are %d claims", len(claims))
	}
	for id, c := range claims {
		study, _, _ := strings.Cut(id, " ")
		if c.verdict != "not run" || c.reproduced != "" || !strings.HasPrefix(c.note, "Needs `whichnorm run "+study+"`") {
			t.Errorf("%s is %q", id, c)
		}
	}
}

func TestClaimsAgreeWithIndependentFigures(t *testing.T) {
	claims := exampleDatabase(t).claims()
	for _, want := range []struct {
		id            string
		value, within float64
	}{
		{"norms three-tie", 36, 0}, {"norms three-tie-shared", 36, 0}, {"norms ranks-none", 0, 0}, {"norms ranks-zscore", 0, 0.03},
		{"norms tasks", 36, 0}, {"norms tie-rule", 0.048, 0.001}, {"norms pca-counts", 92, 0}, {"norms slope pca-k", 0.294, 0.001},
		{"norms two-groups-trimmed", 0.910, 0.001}, {"concentration cv-linf-least", 0.0348 - 0.0308, 0.0003},
		{"stylometry best-p novels-en", 0.2, 0}, {"exponent erlang cube-20", 0.4, 0.01},
		{"lorentzian accuracy magic", 0.792, 0.025}, {"lorentzian leads control", 0, 0}, {"reduction mstar smallest bend", 0, 0},
	} {
		if got := parse(t, claims[want.id].reproduced); math.Abs(got-want.value) > want.within {
			t.Errorf("%s is %v, want %v", want.id, got, want.value)
		}
	}
}

// withLargeSets pretends that gisette and miniboone ran, and matched the paper.
const withLargeSets = `
DELETE FROM run_tasks WHERE dataset IN ('gisette', 'miniboone');
INSERT INTO tasks (id, key, stage, manifest, run) VALUES (-1, 'g', 'fetch', '{}', 1), (-2, 'm', 'fetch', '{}', 1);
INSERT INTO fetched VALUES (-1, 7000, 5000, 1, '', 0, '', '', ''), (-2, 130064, 50, 1, '', 0, '', '', '');
INSERT INTO run_tasks (run, stage, name, task_id, dataset)
  SELECT run, column3, column2, column1, column2
  FROM current_runs, (VALUES (-1, 'gisette', 'fetch'), (-1, 'gisette', 'spectrum'), (-2, 'miniboone', 'fetch')) WHERE study = 'norms';
INSERT INTO dimension_copies SELECT -1, copies, pca_k, pca_bs FROM dimension_published_copies WHERE dataset = 'gisette';
UPDATE stats_ranks SET tasks = 36;
UPDATE stats_ranks AS r SET mean_rank = figure FROM norms_published_ranks f
  WHERE (r.ties, r.k, r.scaling, r.indicator, r.distance) = ('published', 11, 'zscore', f.indicator, f.distance) AND (f.k, f.scaling) = (11, 'zscore');`

func TestChangedResultsFlipEveryVerdict(t *testing.T) {
	db := exampleDatabase(t).edited(withLargeSets)
	before := db.claims()
	flipped := make(map[string]bool)
	for _, statements := range []string{
		`UPDATE stats_ranks SET tied_with_best = 1 - tied_with_best, p_value = 0.5, mean_rank = 9 - mean_rank;
		 UPDATE stats_pairs SET p_value = 0.01, wins = losses, losses = wins;
		 UPDATE knn_results SET tnnsc = 0, accuracy = 0.359, sensitivity = 0, specificity = 0;
		 UPDATE dimension_estimates SET value = 1000 * task_id % 37 + 100 * (estimator = 'sepd');
		 UPDATE dimension_copies SET pca_k = 0;
		 UPDATE fetched SET tasks = 1, n = 99 WHERE n = 100;
		 UPDATE contest_results SET l1_wins = 0;
		 UPDATE concentration_results SET rc = min(p, 20), cv = d * (1 + 1 / p);
		 UPDATE feature_bootstrap_results SET macro_f1 = iif(distance = 'l10', 0.5, 0) + 1.0 / features;
		 UPDATE exponent_results SET q = 2; UPDATE exponent_orders SET erlang = iif(erlang > 0.1, 0, 1);
		 UPDATE split_tests SET gain = 1; UPDATE split_designs SET train_rows = 0.3 * n;
		 UPDATE split_scores SET accuracy = 0.9664;
		 UPDATE bend_counts SET estimate = estimate + 100 WHERE reading = 'largest bend';
		 UPDATE degree_counts SET share = iif(estimator = 'classical', 1, 0)`,
		`UPDATE stats_ranks SET mean_rank = p = 1; UPDATE stats_pairs SET p_value = 0.01, wins = 30, losses = 0;
		 UPDATE knn_results SET tnnsc = iif(p = 0.01, 0, n * k);
		 UPDATE feature_bootstrap_results SET macro_f1 = iif(distance = 'l0.3', 1.0 / features, 0);
		 UPDATE split_tests SET gain = -1; UPDATE split_scores SET accuracy = 0.6842;
		 UPDATE bend_counts SET draws = 0;
		 REPLACE INTO bend_counts SELECT DISTINCT task_id, model, m0, reading, m0, 20 FROM bend_counts`,
		`UPDATE fetched SET tasks = 2 WHERE n = 1372;
		 UPDATE dimension_estimates SET value = 1e5 WHERE estimator IN ('pca-k', 'pca-bs')
		   AND task_id IN (SELECT task_id FROM current_tasks WHERE dataset = 'musk1');
		 UPDATE dimension_estimates SET value = 1e5 WHERE estimator IN ('pca-cn', 'sepd')
		   AND task_id IN (SELECT task_id FROM current_tasks WHERE dataset = 'blood')`,
		// The paper's 228 is 34 tasks of eight norms, less 44 that are far from the best.
		`UPDATE knn_results SET tnnsc = n * k * iif(task_id IN (SELECT task_id FROM knn_results JOIN current_tasks USING (task_id)
		   WHERE study = 'norms' AND scaling = 'none' AND p < 9e999 AND dataset NOT IN ('theorem', 'colposcopy', 'gisette', 'miniboone')
		   GROUP BY task_id LIMIT 44), 0, 1)`,
	} {
		for id, after := range db.edited(statements).claims() {
			flipped[id] = flipped[id] || after.verdict != before[id].verdict && after.verdict != "not run"
		}
	}
	for id, c := range before {
		if c.verdict == "not run" || !flipped[id] {
			t.Errorf("%s stays %q", id, c.verdict)
		}
	}
}

func TestAnotherDesignGivesNoVerdict(t *testing.T) {
	db := exampleDatabase(t)
	for _, tt := range []struct {
		name, statements string
		notRun           []string // The starts of the claims' ids.
	}{
		{"studies of other names", `UPDATE runs SET study = 'my ' || study`, []string{""}},
		{"a missing set or setting", `
			DELETE FROM run_tasks WHERE dataset IN ('sonar', 'lee', 'wpbc');
			DELETE FROM concentration_results WHERE p = 4; DELETE FROM contest_results WHERE d = 2;
			DELETE FROM run_tasks WHERE task_id = (SELECT min(task_id) FROM bend_counts)`,
			[]string{"norms", "concentration", "stylometry l1", "stylometry peak", "lorentzian leads", "reduction mstar"}},
		{"a ninth norm, and smaller simulations", `
			INSERT INTO stats_ranks SELECT task_id, ties, k, indicator, scaling, 'l3', 3, tasks, mean_rank, p_value,
			  critical_difference, tied_with_best, best, worst, near_best, near_worst FROM stats_ranks WHERE p = 2;
			UPDATE concentration_results SET n = 100; UPDATE contest_results SET draws = 10; UPDATE exponent_results SET n = 100;
			UPDATE feature_bootstrap_results SET draws = 5; UPDATE split_designs SET splits = 2; UPDATE degree_counts SET draws = draws / 10;
			UPDATE tasks SET manifest = replace(manifest, '"Noise":0.2', '"Noise":0')`,
			[]string{"norms three", "norms ranks", "norms l1", "concentration", "exponent", "stylometry peak", "lorentzian", "reduction"}},
		{"a user's files under the papers' names", `DELETE FROM fetched`, []string{"norms", "stylometry", "lorentzian"}},
		{"one more set", `INSERT INTO run_tasks (run, stage, name, task_id, dataset) SELECT run, 'load', 'mine', 1, 'mine' FROM current_runs`, []string{"norms"}},
	} {
		claims := db.edited(tt.statements).claims()
		for id, c := range claims {
			if slices.ContainsFunc(tt.notRun, func(start string) bool { return strings.HasPrefix(id, start) }) && c.verdict != "not run" {
				t.Errorf("with %s, %s %s", tt.name, id, c.verdict)
			}
		}
	}
}
