package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"whichnorm/pipeline/task"
)

func init() { patience = 20 * time.Millisecond }

func open(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, func() { t.Error("the store is locked") })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAnyPathWorks(t *testing.T) {
	for _, name := range []string{"a b.db", "what?mode=memory", "#1.db", "100%25.db", ":memory:", "file:x", "new/é.db"} {
		t.Chdir(t.TempDir())
		open(t, name).Close()
		if info, err := os.Stat(name); err != nil || info.Size() == 0 {
			t.Errorf("%s was not written: %v", name, err)
		}
	}
}

func TestStrangersAreRefusedUntouched(t *testing.T) {
	for _, tt := range []struct{ name, script, want string }{
		{"text", "", "not a whichnorm database"},
		{"another program's", "CREATE TABLE t (x)", "not a whichnorm database"},
		{"another program's, in WAL mode", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)", "not a whichnorm database"},
		{"newer", "PRAGMA application_id = 0x776e726d; PRAGMA user_version = 9999", "a newer whichnorm"},
	} {
		path := filepath.Join(t.TempDir(), "x.db")
		if tt.script != "" {
			db := sqlx.MustOpen("sqlite3", path)
			db.MustExec(tt.script)
			db.Close()
		} else if err := os.WriteFile(path, []byte("a,b\n1,2\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(path)
		_, writerErr := Open(t.Context(), path, nil)
		_, readerErr := OpenReader(path)
		for _, err := range []error{writerErr, readerErr} {
			if err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("%s: the error is %v", tt.name, err)
			}
		}
		after, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(before, after) || len(files) != 1 {
			t.Errorf("%s: the file changed, or has company: %v", tt.name, files)
		}
	}
}

func TestWritersShareTheStoreAndGCHasItAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	if _, err := OpenReader(path); !errors.Is(err, ErrAbsent) {
		t.Errorf("reading no store gives %v", err)
	}
	first, second := open(t, path), open(t, path)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := OpenAlone(ctx, path, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("gc beside writers got %v", err)
	}
	alone, err := OpenAlone(t.Context(), path, func() { first.Release(); second.Close() })
	if err != nil {
		t.Fatal(err)
	}
	defer alone.Close()
	reader, err := OpenReader(path)
	if err != nil {
		t.Fatalf("a reader was kept out: %v", err)
	}
	reader.Close()
	ctx, cancel = context.WithCancel(t.Context())
	if _, err := Open(ctx, path, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("a writer beside gc got %v", err)
	}
}

func TestOnlyTheSameCommandWaitsItsTurn(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "results.db"))
	take := func(scope, argument string, waiting func()) Turn {
		turn, err := s.TakeTurn(t.Context(), Study{"s", scope}, Call{Arguments: []string{argument}}, waiting)
		if err != nil {
			t.Fatal(err)
		}
		return turn
	}
	never, waited := func() { t.Fatal("other work had to wait") }, false
	first := take("a", "--p=1", never)
	take("a", "--p=2", never).End()
	take("b", "--p=1", never).End()
	take("a", "--p=1", func() { waited = true; first.End() }).End()
	if left, _ := filepath.Glob(s.path + turnInfix + "*"); !waited || len(left) > 0 {
		t.Errorf("waited: %v; files left: %q", waited, left)
	}
}

type sample struct {
	Number int      `db:"number"`
	Half   *float64 `db:"half"`
}

func sampleTask(s *Store, manifest string, n int) Finished {
	s.db.MustExec(`CREATE TABLE IF NOT EXISTS samples (task_id INTEGER NOT NULL REFERENCES tasks(id), number CHECK (number >= 0), half)`)
	rows := make([]sample, n)
	for i := range rows {
		if rows[i].Number = i; i%2 == 1 {
			rows[i].Half = new(0.5)
		}
	}
	return Finished{Stage: "sample", Manifest: []byte(manifest), Outputs: map[string][]byte{"empty": nil}, Rows: []task.Rows{{Table: "samples", Slice: rows}}}
}

func TestACommitIsWholeOrNothing(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "results.db"))
	good, bad := sampleTask(s, "good", 101), sampleTask(s, "bad", 101)
	bad.Rows[0].Slice.([]sample)[100].Number = -1
	if _, err := s.Commit(bad); err == nil {
		t.Error("a row that breaks a constraint was stored")
	}
	for range 2 { // The second stands for a repair, which adds no rows.
		if _, err := s.Commit(good); err != nil {
			t.Fatal(err)
		}
	}
	var totals string
	if err := s.db.Get(&totals, `SELECT printf('%d %d %d', count(*), sum(number), count(half)) FROM samples`); err != nil || totals != "101 5050 50" {
		t.Errorf("the rows total %q, %v", totals, err)
	}
	found, err := s.Lookup([]Digest{Sum(good.Manifest), Sum(bad.Manifest)})
	if err != nil || len(found) != 1 {
		t.Fatalf("found %v, %v", found, err)
	}
	if data, err := s.ReadBlob(found[Sum(good.Manifest)].Outputs["empty"]); err != nil || len(data) != 0 {
		t.Errorf("the empty output is %q, %v", data, err)
	}
}

func BenchmarkCreate(b *testing.B) {
	for b.Loop() {
		open(b, filepath.Join(b.TempDir(), "results.db")).Close()
	}
}

func BenchmarkCommit50000Rows(b *testing.B) {
	s := open(b, filepath.Join(b.TempDir(), "results.db"))
	finished := sampleTask(s, "", 50_000)
	for b.Loop() {
		finished.Manifest = append(finished.Manifest, 'x')
		if _, err := s.Commit(finished); err != nil {
			b.Fatal(err)
		}
	}
}
