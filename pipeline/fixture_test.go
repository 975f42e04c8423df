package pipeline

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

var text = task.NewPort[[]byte]("text")

// journal lists the work that specs really did.
type journal struct {
	mutex   sync.Mutex
	entries []string
}

func (j *journal) add(entry string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.entries = append(j.entries, entry)
}

// repeat puts out a word many times, in lower case.
type repeat struct {
	Word  string
	Times int
	Did   *journal `json:"-"`
	Fault error    `json:"-"`
}

func (repeat) Stage() string { return "repeat" }

func (s repeat) Run(ctx *task.Context) error {
	s.Did.add("repeat " + s.Word)
	text.Put(ctx, bytes.Repeat([]byte(strings.ToLower(s.Word)), s.Times))
	ctx.Notef("repeated %s", s.Word)
	return s.Fault
}

// suffix appends to its input, and fuses.
type suffix struct {
	In  task.Input[[]byte]
	End string
	Did *journal `json:"-"`
}

func (suffix) Stage() string           { return "suffix" }
func (suffix) FuseKey() string         { return "" }
func (suffix) Run(*task.Context) error { return errors.New("a Fuser's Run was called") }

func (s suffix) RunFused(batch []task.Member) error {
	in, err := s.In.Load(batch[0].Context)
	did := "suffix"
	for _, member := range batch {
		end := member.Spec.(suffix).End
		did += " " + end
		text.Put(member.Context, slices.Concat(in, []byte(end)))
	}
	s.Did.add(did)
	return err
}

// sharded joins the outputs of its shards, and stops before shard StopAt.
type sharded struct {
	Shards int
	StopAt int      `json:"-"`
	Did    *journal `json:"-"`
}

var errStopped = errors.New("stopped")

func (sharded) Stage() string { return "sharded" }

func (s sharded) Run(ctx *task.Context) error {
	specs := make([]task.Spec, s.Shards)
	for i := range specs {
		shard := repeat{Word: strconv.Itoa(i), Times: 1 + i%2*large, Did: s.Did}
		if i == s.StopAt {
			shard.Fault = errStopped
		}
		specs[i] = shard
	}
	var joined []byte
	err := ctx.Subtasks(specs, func(_ int, done task.Producer) error {
		part, err := text.Of(done).Load(ctx)
		joined = append(joined, part[:min(1, len(part))]...)
		return err
	})
	text.Put(ctx, joined)
	return err
}

// large is a size at which a blob is a file.
const large = 1<<20 + 1

type fixture struct {
	*testing.T
	Options
	db   *sqlx.DB
	did  *journal
	code string
}

func newFixture(t *testing.T) *fixture {
	path := filepath.Join(t.TempDir(), "results.db")
	s, err := store.Open(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, db: sqlx.MustOpen("sqlite3", store.URI(path, "")), did: new(journal)}
	f.Options = Options{Store: s, Study: "test", CodeHash: func(string) (string, error) { return f.code, nil }}
	t.Cleanup(func() { f.db.Close(); s.Close() })
	return f
}

// chain repeats a word, and gives that each of the endings.
func (f *fixture) chain(word string, times int, ends ...string) (graph *Graph, last *Node) {
	graph = new(Graph)
	return graph, f.addChain(graph, "set", repeat{Word: word, Times: times}, ends...)
}

func (f *fixture) addChain(graph *Graph, dataset string, first repeat, ends ...string) (last *Node) {
	first.Did = f.did
	source := graph.Add(first, Labels{Dataset: dataset})
	for _, end := range ends {
		last = graph.Add(suffix{text.Of(source), end, f.did}, Labels{Dataset: dataset, Detail: end})
	}
	return last
}

// run checks that a graph succeeds by doing just the wanted work.
func (f *fixture) run(graph *Graph, want ...string) *Result {
	f.Helper()
	result, err := f.try(f.Context(), graph, want...)
	if err != nil {
		f.Fatal(err)
	}
	return result
}

func (f *fixture) try(ctx context.Context, graph *Graph, want ...string) (*Result, error) {
	f.Helper()
	f.did.entries = nil
	result, err := Run(ctx, graph, f.Options)
	if slices.Sort(f.did.entries); !slices.Equal(f.did.entries, want) {
		f.Errorf("the run did %q, want %q", f.did.entries, want)
	}
	return result, err
}

func (f *fixture) wantRows(query string, want ...string) {
	f.Helper()
	var got []string
	if err := f.db.Select(&got, query); err != nil || !slices.Equal(got, want) {
		f.Errorf("%s gives %q, %v; want %q", query, got, err, want)
	}
}

func (f *fixture) wantReasons(want ...string) {
	f.Helper()
	f.wantRows(`SELECT name || ': ' || reason FROM stage_runs WHERE NOT cached AND run = (SELECT max(id) FROM runs) ORDER BY 1`, want...)
}

func (f *fixture) wantOutput(result *Result, node *Node, want string) {
	f.Helper()
	if got, err := text.Of(node).From(result); err != nil || string(got) != want {
		f.Errorf("%s put out %.20q, %v; want %.20q", node, got, err, want)
	}
}
