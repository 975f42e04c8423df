package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"whichnorm/pipeline/task"
)

func TestRerunComputesOnlyWhatChanged(t *testing.T) {
	f := newFixture(t)
	graph, last := f.chain("ab", 2, "x", "y")
	result := f.run(graph, "repeat ab", "suffix x y")
	f.wantOutput(result, last, "ababy")
	f.wantReasons("set/x: new task", "set/y: new task", "set: new task")
	if len(result.values.held) != 0 {
		t.Errorf("%d outputs are still in memory", len(result.values.held))
	}

	f.wantOutput(f.run(graph), last, "ababy")
	f.wantReasons()

	graph, _ = f.chain("ab", 2, "x", "y", "z")
	f.run(graph, "suffix z")

	graph, _ = f.chain("AB", 2, "x") // The output is the same, so the rerun stops there.
	f.run(graph, "repeat AB")
	f.wantReasons("set: parameters changed: word")

	graph, _ = f.chain("AB", 3, "x")
	f.run(graph, "repeat AB", "suffix x")
	f.wantReasons("set/x: inputs changed: in", "set: parameters changed: times")

	f.code = "edited"
	f.run(graph, "repeat AB", "suffix x")
	f.wantReasons("set/x: code changed", "set: code changed")
}

func TestStatusPredictsARun(t *testing.T) {
	f := newFixture(t)
	check := func(graph *Graph, options Options, want ...string) {
		t.Helper()
		statuses, err := Status(graph, options)
		var got []string
		for _, s := range statuses {
			got = append(got, fmt.Sprintf("%s: %s", s.State, s.Reason))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("the status is %q, %v; want %q", got, err, want)
		}
	}
	graph, _ := f.chain("a", 1, "x")
	check(graph, Options{CodeHash: f.CodeHash}, "to run: new task", "waiting: needs repeat set")
	f.run(graph, "repeat a", "suffix x")
	graph, _ = f.chain("a", 1, "x", "y")
	check(graph, f.Options, "cached: ", "cached: ", "to run: new task")
	graph, _ = f.chain("b", 1, "x")
	check(graph, f.Options, "to run: parameters changed: word", "waiting: needs repeat set")
}

func TestEqualKeysComputeOnce(t *testing.T) {
	f := newFixture(t)
	var graph Graph
	f.addChain(&graph, "one", repeat{Word: "a", Times: 1}, "x")
	f.addChain(&graph, "two", repeat{Word: "a", Times: 1}, "x")
	last := f.addChain(&graph, "three", repeat{Word: "A", Times: 1}, "x")
	f.wantOutput(f.run(&graph, "repeat A", "repeat a", "suffix x"), last, "ax")
	f.wantRows(`SELECT count(*) || ' ' || count(DISTINCT task_id) FROM current_tasks WHERE stage = 'suffix'`, "3 1")
}

func TestLiteralsAreKnownByContent(t *testing.T) {
	f := newFixture(t)
	of := func(name, content string) *Graph {
		graph := new(Graph)
		graph.Add(suffix{task.Literal([]byte(content)), "x", f.did}, Labels{Dataset: name})
		return graph
	}
	f.run(of("a.csv", "1"), "suffix x")
	f.run(of("renamed.csv", "1"))
	f.run(of("renamed.csv", "2"), "suffix x")
	f.wantRows(`SELECT CAST(data AS TEXT) FROM blobs ORDER BY 1`, "1x", "2x")
}

func TestAFailureStopsOnlyItsConsumers(t *testing.T) {
	f := newFixture(t)
	withFault := func(word string, fault error) *Graph {
		graph := new(Graph)
		f.addChain(graph, "bad", repeat{Word: word, Times: 1, Fault: fault}, "x")
		f.addChain(graph, "good", repeat{Word: "g", Times: 1}, "y")
		return graph
	}
	const shown = `SELECT run || ' ' || name FROM current_tasks ORDER BY name`
	_, err := f.try(t.Context(), withFault("b", errStopped), "repeat b", "repeat g", "suffix y")
	if incomplete, ok := errors.AsType[*Incomplete](err); !ok || incomplete.Blocked != 1 || err.Error() != "bad: stopped" || !errors.Is(err, errStopped) {
		t.Errorf("the error is %#v", err)
	}
	f.wantRows(shown, "1 good", "1 good/y")

	f.run(withFault("b", nil), "repeat b", "suffix x")
	if _, err := f.try(t.Context(), withFault("c", errStopped), "repeat c"); err == nil {
		t.Error("a failed run gave no error")
	}
	f.wantRows(shown, "2 bad", "2 bad/x", "2 good", "2 good/y")
}

func TestALostBlobIsACacheMiss(t *testing.T) {
	eachFile := func(f *fixture, harm func(string) error) error {
		files, err := filepath.Glob(filepath.Join(f.Store.BlobDir(), "*"))
		for _, file := range files {
			err = errors.Join(err, harm(file))
		}
		return err
	}
	execute := func(statement string) func(*fixture) error {
		return func(f *fixture) error { _, err := f.db.Exec(statement); return err }
	}
	for _, tt := range []struct {
		name  string
		times int
		harm  func(*fixture) error
	}{
		{"deleted row", 1, execute(`DELETE FROM blobs`)},
		{"changed row", 1, execute(`UPDATE blobs SET data = x'00'`)},
		{"deleted file", large, func(f *fixture) error { return eachFile(f, os.Remove) }},
		{"changed file", large, func(f *fixture) error {
			return eachFile(f, func(file string) error { return os.WriteFile(file, make([]byte, large), 0o666) })
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := newFixture(t)
			graph, _ := f.chain("a", tt.times, "x")
			f.run(graph, "repeat a", "suffix x")
			if err := tt.harm(f); err != nil {
				t.Fatal(err)
			}
			graph, last := f.chain("a", tt.times, "y")
			f.wantOutput(f.run(graph, "repeat a", "suffix y"), last, strings.Repeat("a", tt.times)+"y")
			f.wantReasons("set/y: new task", "set: output lost")
			graph, _ = f.chain("a", tt.times, "z")
			f.run(graph, "suffix z")
		})
	}
}

func TestShardsResumeAndAreDropped(t *testing.T) {
	f := newFixture(t)
	stopping := func(at int) (*Graph, *Node) {
		graph := new(Graph)
		return graph, graph.Add(sharded{Shards: 4, StopAt: at, Did: f.did}, Labels{})
	}
	graph, _ := stopping(2)
	if _, err := f.try(t.Context(), graph, "repeat 0", "repeat 1", "repeat 2"); !errors.Is(err, errStopped) {
		t.Fatalf("the error is %v", err)
	}
	graph, node := stopping(-1)
	f.wantOutput(f.run(graph, "repeat 2", "repeat 3"), node, "0123")
	f.wantRows(`SELECT stage FROM tasks UNION ALL SELECT stage FROM stage_runs UNION ALL SELECT count(*) FROM blobs`, "sharded", "sharded", "1")
	if files, err := os.ReadDir(f.Store.BlobDir()); err != nil || len(files) != 0 {
		t.Errorf("the shards left %d files, %v", len(files), err)
	}
}

// hook is a spec that calls a function.
type hook struct {
	Number int
	Bytes  int64
	Call   func() `json:"-"`
}

func (hook) Stage() string                         { return "hook" }
func (s hook) Memory(*task.Context) (int64, error) { return s.Bytes, nil }
func (s hook) Run(*task.Context) error             { s.Call(); return nil }

func TestTasksKeepWithinTheMemoryBudget(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	f := newFixture(t)
	f.Memory = 100
	var graph Graph
	var used atomic.Int64
	for i, bytes := range []int64{60, 60, 40, 500, 40, 40, 40} {
		graph.Add(hook{i, bytes, func() {
			if now := used.Add(bytes); now > max(f.Memory, bytes) {
				t.Errorf("tasks use %d bytes at once", now)
			}
			time.Sleep(2 * time.Millisecond)
			used.Add(-bytes)
		}}, Labels{Detail: fmt.Sprint(i)})
	}
	if result := f.run(&graph); result.Computed != graph.Len() {
		t.Errorf("%d tasks ran", result.Computed)
	}
}

func TestACancelledTaskIsNotStored(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	var graph Graph
	graph.Add(hook{Call: cancel}, Labels{})
	if _, err := f.try(ctx, &graph); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	f.wantRows(`SELECT key FROM tasks`)
}

type noteTaker []string

func (*noteTaker) Progress(*Node, int64, int64) {}
func (n *noteTaker) Finished(event Event)       { *n = append(*n, event.Notes...) }

func TestNotesComeBackFromTheCache(t *testing.T) {
	f := newFixture(t)
	var notes noteTaker
	f.Observer = &notes
	graph, _ := f.chain("a", 1)
	f.run(graph, "repeat a")
	f.run(graph)
	if !slices.Equal(notes, noteTaker{"repeated a", "repeated a"}) {
		t.Errorf("the notes are %q", notes)
	}
}
