package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGarbageIsWhatNoKeptRunNeeds(t *testing.T) {
	// Each run is its study, how it ended, and its tasks. A task's blob is a file if its name is a capital.
	history := []string{
		"s complete a B", "s killed c", "s complete a D", "s complete a e",
		"t complete f", "t complete g", "t killed H",
		"u complete i", "u complete j", "u failed k",
		"fetch complete l", "fetch complete m",
	}
	for _, tt := range []struct {
		keep Retention
		want string
	}{
		{Retention{Complete: 1, Whole: []string{"fetch"}}, "aefgHjklm"},
		{Retention{Complete: 2}, "aDefgHijklm"},
		{Retention{Complete: 1, Abandon: true}, "aegjm"},
		{Retention{Complete: 1, Forget: []string{"s", "t"}}, "jkm"},
	} {
		s := open(t, filepath.Join(t.TempDir(), "results.db"))
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, line := range history {
			words := strings.Fields(line)
			run, err := s.BeginRun(Study{Name: words[0]}, "", 1, Call{})
			must(err)
			var links []Link
			for _, name := range words[2:] {
				blob := []byte(name)
				if name < "a" {
					blob = bytes.Repeat(blob, maxInlineBlob+1)
				}
				stored, err := s.Commit(Finished{Run: run, Manifest: []byte(name), Outputs: map[string][]byte{"own": blob, "shared": {0}}})
				must(err)
				links = append(links, Link{Name: name, TaskID: stored.ID})
			}
			if words[1] != "killed" {
				must(s.EndRun(run, links, words[1] == "complete"))
			}
		}
		for _, name := range []string{"half.tmp", "notes.txt"} {
			must(os.WriteFile(filepath.Join(s.BlobDir(), name), nil, 0o666))
		}
		garbage, err := s.FindGarbage(tt.keep)
		must(err)
		must(s.Drop(garbage))

		var kept string
		var inline int
		must(s.db.QueryRow(`SELECT group_concat(manifest, '' ORDER BY id), (SELECT count(*) FROM blobs) FROM tasks`).Scan(&kept, &inline))
		files, _ := filepath.Glob(filepath.Join(s.BlobDir(), "*"))
		audit, err := s.Verify(t.Context())
		must(err)
		if kept != tt.want || len(audit.Problems) > 0 || inline+len(files) != len(kept)+2 || !slices.Contains(files, filepath.Join(s.BlobDir(), "notes.txt")) {
			t.Errorf("%+v keeps %s, want %s; %d rows and %d files of blobs; %v", tt.keep, kept, tt.want, inline, len(files), audit.Problems)
		}
	}
}

// Until a checkpoint, which syncs, a new database's file is one page that is valid alone.
// So whatever part of the log survives a power cut, the store opens and is whole.
func TestANewStoreSurvivesAnyPartOfItsLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.db")
	s := open(t, path)
	var synchronous int
	if err := s.db.Get(&synchronous, `PRAGMA synchronous`); err != nil || synchronous != 1 {
		t.Fatalf("synchronous is %d, %v", synchronous, err)
	}
	for _, name := range []string{"a", "b", "c"} {
		if _, err := s.Commit(Finished{Manifest: []byte(name), Outputs: map[string][]byte{"": bytes.Repeat([]byte(name), 50_000)}}); err != nil {
			t.Fatal(err)
		}
	}
	file, _ := os.ReadFile(path)
	log, _ := os.ReadFile(path + "-wal")
	if len(file) != 4096 {
		t.Fatalf("the file has %d bytes before any sync", len(file))
	}
	for hole := 0; hole < len(log); hole += len(log) / 12 {
		cut := filepath.Join(t.TempDir(), "results.db")
		torn := slices.Clone(log)
		clear(torn[hole:min(hole+4096, len(log))])
		if os.WriteFile(cut, file[:len(file)*min(1, (hole+1)%5)], 0o666) != nil || os.WriteFile(cut+"-wal", torn, 0o666) != nil {
			t.Fatal("cannot write the copy")
		}
		if audit, err := open(t, cut).Verify(t.Context()); err != nil || len(audit.Problems) > 0 {
			t.Errorf("with a hole at %d: %v, %v", hole, audit.Problems, err)
		}
	}
}
