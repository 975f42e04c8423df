package query

import (
	"path/filepath"
	"testing"

	"whichnorm/internal/cache/store"
)

func TestASourceShowsItsOwnRunWhateverIsStoredLater(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := store.Open(t.Context(), path, nil)
	must(err)
	defer s.Close()
	var opened []*DB
	open := func(run int64) {
		db, err := Source{path, "s", run}.Open()
		must(err)
		t.Cleanup(func() { db.Close() })
		opened = append(opened, db)
	}
	for i, scope := range []string{"a", "b", "b"} {
		run, err := s.BeginRun(store.Study{Name: "s", Scope: scope}, "", 1, store.Call{})
		must(err)
		task, err := s.Commit(store.Finished{Manifest: []byte{byte(i)}})
		must(err)
		must(s.EndRun(run, []store.Link{{TaskID: task.ID}}, true))
		open(run)
	}
	for run := range int64(3) {
		open(run + 1)
	}
	for i, db := range opened {
		table, err := db.Query(t.Context(), `SELECT group_concat(task_id) FROM current_tasks WHERE study = 's'`, nil)
		must(err)
		if got := table.Rows[0][0].String(); got != "123123"[i:i+1] {
			t.Errorf("connection %d shows the tasks %s", i, got)
		}
		if _, err := db.Query(t.Context(), `DELETE FROM main.runs`, nil); err == nil {
			t.Errorf("connection %d can write", i)
		}
	}
}
