package bootstrap

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3"

	"whichnorm/internal/sys/sharedtest"
)

// Two data sets share one score task, as copies of a file do, but only one has
// intervals. Another study has them under another seed.
func TestViewGivesEachScoreItsOwnInterval(t *testing.T) {
	db := sqlx.MustOpen("sqlite3", filepath.Join(t.TempDir(), "results.db")+"?_sync=0")
	defer db.Close()
	for _, name := range []string{"migrations/0001_01_pipeline.sql", "migrations/0001_02_knn.sql", "migrations/0002_60_alias.sql", "sql/views/pipeline.sql", "sql/views/knn.sql"} {
		schema, err := os.ReadFile(filepath.Join(sharedtest.Root(t), name))
		if err != nil {
			t.Fatal(err)
		}
		db.MustExec(string(schema))
	}
	db.MustExec(`
		INSERT INTO runs (id, study, version, seed, call, started, ended, complete) VALUES (1, 'one', '', 1, '{}', '', '', 1), (2, 'two', '', 2, '{}', '', '', 1);
		INSERT INTO run_tasks (run, stage, name, task_id, dataset) VALUES
			(1, 'score', 'a', 1, 'a'), (1, 'score', 'b', 1, 'b'), (1, 'bootstrap', 'a', 2, 'a'),
			(2, 'score', 'a', 1, 'a'), (2, 'bootstrap', 'a', 3, 'a');
		INSERT INTO knn_results VALUES (1, 1, 'shared', 3, 'l2', 2, 9, 20, 0.7, NULL, NULL, 0.7, 0.7, 0);
		INSERT INTO knn_intervals VALUES (2, 1, 'shared', 3, 'l2', 0.5, 0.9, 1), (2, 1, 'shared', 5, 'l2', 0.1, 0.9, 1), (3, 1, 'shared', 3, 'l2', 0.6, 0.9, 1)`)
	var got []string
	err := db.Select(&got, `SELECT study || ' ' || dataset || ' ' || quote(ci_low) FROM knn_scores ORDER BY 1`)
	if want := []string{"one a 0.5", "one b NULL", "two a 0.6"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
