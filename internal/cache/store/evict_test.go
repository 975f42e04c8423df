package store

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
)

func TestEvictionTakesTheOldestBlobsThatCanBeComputedAgain(t *testing.T) {
	// Each run is its study, how it ended, and its tasks. f downloads, and z is a shard.
	history := []string{"s complete a f z", "t complete b", "t complete c", "u killed d", "v killed e", "v complete g", "w complete h"}
	for _, size := range []int{10, maxInlineBlob + 1} {
		for room, want := range []string{"fzdh", "fzdh", "fzdh", "fzdgh", "fzcdgh", "afzcdgh", "afzcdegh", "afzbcdegh"} {
			s := open(t, filepath.Join(t.TempDir(), "results.db"))
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			var names []string
			var run int64
			for _, line := range history {
				words := strings.Fields(line)
				var err error
				run, err = s.BeginRun(Study{Name: words[0]}, "", 1, Call{})
				must(err)
				var links []Link
				for _, name := range words[2:] {
					stored, err := s.Commit(Finished{Run: run, Stage: name, Subtask: name == "z", Manifest: []byte(name), Outputs: map[string][]byte{"": bytes.Repeat([]byte(name), size)}})
					must(err)
					names, links = append(names, name), append(links, Link{Name: name, TaskID: stored.ID})
				}
				if words[1] == "complete" {
					must(s.EndRun(run, links, true))
				}
			}
			must(s.Evict(int64(room*size), run, "f"))

			var kept string
			for _, name := range names {
				key := Sum([]byte(name))
				found, err := s.Lookup([]Digest{key})
				if must(err); found[key] == nil || found[key].Lost {
					t.Fatalf("the task %s is no longer cached", name)
				}
				if _, err := s.ReadBlob(found[key].Outputs[""]); err == nil {
					kept += name
				}
			}
			if audit, err := s.Verify(t.Context()); kept != want || err != nil || len(audit.Problems) > 0 {
				t.Errorf("room for %d blobs of %d bytes keeps %s, want %s; %v, %v", room, size, kept, want, audit.Problems, err)
			}
			s.Close()
		}
	}
}
