package query

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/sharedtest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore makes a database alone in its folder, under a name that needs escaping.
func newStore(t *testing.T) string {
	plain := filepath.Join(t.TempDir(), "plain.db")
	writer, err := sql.Open("sqlite3", plain)
	check(t, err)
	_, err = writer.Exec("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)")
	check(t, errors.Join(err, writer.Close()))
	path := filepath.Join(filepath.Dir(plain), "50% #1?.db")
	check(t, os.Rename(plain, path))
	return path
}

func open(t *testing.T, path string) *DB {
	db, err := Open(path)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func firstRow(t *testing.T, db *DB, sql string, params Params) []render.Cell {
	t.Helper()
	table, err := db.Query(t.Context(), sql, params)
	if err != nil || len(table.Rows) == 0 {
		t.Fatalf("%s gives no row: %v", sql, err)
	}
	return table.Rows[0]
}

func TestNothingIsWritten(t *testing.T) {
	path := newStore(t)
	t.Chdir(filepath.Dir(path))
	before, err := os.ReadFile(path)
	check(t, err)
	db := open(t, path)
	for _, sql := range []string{
		"INSERT INTO t VALUES (2)", "WITH a AS (SELECT 1) DELETE FROM t RETURNING x", "UPDATE t SET x = 2", "DROP TABLE t",
		"CREATE TEMP TABLE u (x)", "ATTACH 'other.db' AS other", "VACUUM INTO 'copy.db'", "VACUUM", "ANALYZE", "BEGIN EXCLUSIVE",
		"PRAGMA query_only = 0", "PRAGMA journal_mode = DELETE", "PRAGMA user_version = 3", "SELECT 1; DELETE FROM t",
	} {
		if _, err := db.Query(t.Context(), sql, nil); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("%s: error %v", sql, err)
		}
	}
	check(t, db.Close())
	if _, err := Open("absent.db"); err == nil || !strings.Contains(err.Error(), "absent.db: no such database") {
		t.Errorf("a missing database: error %v", err)
	}
	files, _ := os.ReadDir(".")
	if after, _ := os.ReadFile(path); len(files) != 1 || !slices.Equal(before, after) {
		t.Errorf("the database or its folder changed: %v", files)
	}
}

func TestEveryWayOfReadingWorks(t *testing.T) {
	db := open(t, newStore(t))
	for _, sql := range []string{
		"-- a; :note\nSELECT ';', x AS \"a;b\" FROM t; /* end; */", "PRAGMA table_info(t)", "SELECT * FROM pragma_table_info('t')",
		"SELECT value FROM json_each('[1]')", "EXPLAIN QUERY PLAN SELECT * FROM t", "SELECT name FROM sqlite_schema",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n",
	} {
		firstRow(t, db, sql, nil)
	}
}

func TestParameters(t *testing.T) {
	db := open(t, newStore(t))
	var params Params
	for _, assignment := range []string{"k=3", ":p=inf", "share=0.5", "name=a=b'); --"} {
		check(t, params.Set(assignment))
	}
	got := firstRow(t, db, "SELECT :unset, :k, @p, $share, :name, :k", params)
	want := []render.Cell{render.Null(), render.Int(3), render.Real(math.Inf(1)), render.Real(0.5), render.Text("a=b'); --"), render.Int(3)}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, err := db.Query(t.Context(), "SELECT :k, ':kk' -- :kk", Params{"kk": "1"})
	if err == nil || err.Error() != `there is no parameter "kk"; use k` {
		t.Errorf("an unknown parameter: error %v", err)
	}
}

func TestReadsWhileAnotherWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	check(t, os.Rename(newStore(t), path))
	writer, err := sql.Open("sqlite3", path)
	check(t, err)
	defer writer.Close()
	_, err = writer.Exec("INSERT INTO t VALUES (2); BEGIN EXCLUSIVE; INSERT INTO t VALUES (4)")
	check(t, err)
	if got := firstRow(t, open(t, path), "SELECT sum(x) FROM t", nil)[0]; got != render.Int(3) {
		t.Errorf("the committed rows sum to %v, want 3", got)
	}
}

func TestReadsInAWriteProtectedFolder(t *testing.T) {
	path := newStore(t)
	check(t, errors.Join(os.Chmod(path, 0o444), os.Chmod(filepath.Dir(path), 0o555)))
	defer os.Chmod(filepath.Dir(path), 0o755)
	firstRow(t, open(t, path), "SELECT x FROM t", nil)
}

func TestAnEndlessQueryCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	endless := "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
	if _, err := open(t, newStore(t)).Query(ctx, endless, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error %v", err)
	}
}

func TestMathAgreesWithTheShell(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		sharedtest.Missing(t, "sqlite3")
	}
	calls := []string{"pi()"}
	for _, x := range []string{"NULL", "'a'", "'4'", "-1.5", "0", "0.25", "7"} {
		for name := range strings.FieldsSeq("acos acosh asin asinh atan atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 radians sin sinh sqrt tan tanh trunc") {
			calls = append(calls, name+"("+x+")")
		}
		for name := range strings.FieldsSeq("atan2 log mod pow power") {
			calls = append(calls, name+"(2,"+x+")")
		}
	}
	sql := "SELECT " + strings.Join(calls, ", ")
	output, err := exec.Command("sqlite3", "-init", os.DevNull, ":memory:", sql).Output()
	check(t, err)
	wanted := strings.Split(strings.TrimSpace(string(output)), "|")
	for i, cell := range firstRow(t, open(t, newStore(t)), sql, nil) {
		got, _ := strconv.ParseFloat(cell.String(), 64)
		want, _ := strconv.ParseFloat(wanted[i], 64)
		if (cell == render.Null()) != (wanted[i] == "") || math.Abs(got-want) > 1e-12*math.Abs(want) {
			t.Errorf("%s = %q, and %q in the shell", calls[i], cell, wanted[i])
		}
	}
}

func TestSubstituteLeavesCommentsQuotesAndOtherNames(t *testing.T) {
	got := Substitute("-- :k\nSELECT :k, ':k', :kind, :k+1", "k", Quote("'); -- $1"))
	if want := "-- :k\nSELECT '''); -- $1', ':k', :kind, '''); -- $1'+1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
