package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
)

var text = task.NewPort[[]byte]("text")

// source puts out a value that has no blob.
type source struct{}

func (source) Stage() string { return "source" }

func (source) Run(ctx *task.Context) error {
	text.Derive(ctx, []byte("abcdefgh"), 8)
	return nil
}

type inputs struct{ Derived, Literal task.Input[[]byte] }

// pick takes one letter of each input.
type pick struct {
	In inputs
	At int
}

func (pick) Stage() string { return "pick" }

func (s pick) Run(ctx *task.Context) error {
	derived, derivedErr := s.In.Derived.Load(ctx)
	literal, literalErr := s.In.Literal.Load(ctx)
	if err := errors.Join(derivedErr, literalErr); err != nil {
		return err
	}
	text.Put(ctx, []byte{derived[s.At], literal[s.At]})
	return nil
}

type weave struct{ In inputs }

func (weave) Stage() string { return "weave" }

func (s weave) Run(ctx *task.Context) error {
	var shards []task.Spec
	for i := range 5 {
		shards = append(shards, pick{s.In, i})
	}
	var woven []byte
	err := ctx.Subtasks(shards, func(_ int, done task.Producer) error {
		part, err := text.Of(done).Load(ctx)
		woven = append(woven, part...)
		return err
	})
	text.Put(ctx, woven)
	return err
}

func codeHash(string) (string, error) { return os.Getenv("CODE"), nil }

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fake-whichnorm": func() {
		index, _ := strconv.Atoi(os.Args[5])
		if err := Work(context.Background(), os.Args[4], index, Specs{pick{}}, codeHash); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}})
}

// The fake sbatch runs an array's tasks before it returns. Each takes the next line of
// the file fates, which says how it ends; past the last line, all complete.
var fakes = map[string]string{
	"scontrol": `echo "MaxArraySize            = ${MAX_ARRAY:-1001}"`,
	"scancel":  `echo "$@" >>cancelled`,
	"squeue":   `if [ -e deaf ]; then rm deaf; echo 'Socket timed out' >&2; exit 1; fi; cat queue`,
	"sbatch": `for option; do case $option in --array=*) last=${option##*-};; --chdir=*) dir=${option#*=};; esac; done
		if [ "$last" -ge "${MAX_SUBMIT:-99}" ]; then echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; fi
		if [ -n "$GROUP_LIMIT" ] && [ "$last" -ge 3 ]; then echo "sbatch: error: $GROUP_LIMIT" >&2; exit 1; fi
		cat >script; echo $((last + 1)) >>arrays; job=$(grep -c . arrays)
		for i in $(seq 0 "$last"); do
			echo >>tasks; fate=$(sed -n "$(grep -c '' tasks)p" fates)
			case $fate in
			'' | DAMAGED | NEWER)
				[ "$fate" = NEWER ] && code=newer || code=
				CODE=$code SLURM_ARRAY_TASK_ID=$i sh script && state=COMPLETED || state=FAILED
				if [ "$fate" = DAMAGED ]; then for file in "$dir"/../../results/*; do echo >>"$file"; done; fi;;
			*) state=$fate;;
			esac
			[ "$state" = FORGOTTEN ] || echo "$job|$i|$state|$dir" >>queue
		done`,
}

type cluster struct {
	*testing.T
	store *store.Store
}

func newCluster(t *testing.T, fates ...string) cluster {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	c := cluster{T: t}
	for name, script := range fakes {
		c.check(os.WriteFile(name, []byte("#!/bin/sh\n"+script+"\n"), 0o777))
	}
	c.check(errors.Join(os.WriteFile("queue", nil, 0o666), os.WriteFile("fates", []byte(strings.Join(fates, "\n")+"\n"), 0o666)))
	var err error
	c.store, err = store.Open(t.Context(), "results.db", nil)
	c.check(err)
	t.Cleanup(func() { c.store.Close() })
	return c
}

func (c cluster) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c cluster) open() *Executor {
	e, err := Open(Config{Folder: filepath.Join(c.store.Path()+".slurm", "it's"), Program: "fake-whichnorm", Specs: Specs{pick{}}})
	c.check(err)
	e.pace = 10 * time.Millisecond
	return e
}

func (c cluster) run(ctx context.Context, e *Executor) error {
	c.Helper()
	var graph pipeline.Graph
	in := inputs{text.Of(graph.Add(source{}, pipeline.Labels{})), task.Literal(bytes.Repeat([]byte("0123456789"), 110_000))}
	node := graph.Add(weave{in}, pipeline.Labels{})
	result, err := pipeline.Run(ctx, &graph, pipeline.Options{Store: c.store, CodeHash: codeHash, Executor: e})
	if err == nil {
		if woven, err := text.Of(node).From(result); err != nil || string(woven) != "a0b1c2d3e4" {
			c.Errorf("the result is %q, %v", woven, err)
		}
	}
	return err
}

func (c cluster) words(file string) string {
	content, _ := os.ReadFile(file)
	return strings.Join(strings.Fields(string(content)), " ")
}

func TestArraysAndRetries(t *testing.T) {
	for _, tt := range []struct {
		name, setting, fates, arrays, failure string
	}{
		{name: "one array", arrays: "5"},
		{name: "MaxArraySize", setting: "MAX_ARRAY=2", arrays: "2 2 1"},
		{name: "arrays turned off", setting: "MAX_ARRAY=0", failure: "job arrays turned off"},
		{name: "a limit on jobs", setting: "MAX_SUBMIT=3", arrays: "2 2 1"},
		{name: "an account's limit", setting: "GROUP_LIMIT=AssocGrpSubmitJobsLimit", arrays: "2 2 1"},
		{name: "a QOS's limit", setting: "GROUP_LIMIT=QOSGrpSubmitJobsLimit", arrays: "2 2 1"},
		{name: "a limit of none", setting: "MAX_SUBMIT=0", failure: "QOSMaxSubmitJobPerUserLimit; give what your cluster asks for"},
		{name: "every bad end", fates: "FAILED,CANCELLED,PREEMPTED,FORGOTTEN,TIMEOUT,NODE_FAIL", arrays: "5 5 1"},
		{name: "a damaged result", fates: "DAMAGED", arrays: "5 1"},
		{name: "bounded", fates: ",,,,FAILED,FAILED,FAILED,OUT_OF_MEMORY", arrays: "5 1 1 1", failure: "4 tries on Slurm; the last was job 4_0 and ended as OUT_OF_MEMORY"},
		{name: "another build", fates: "NEWER,,,,,NEWER,NEWER,NEWER", arrays: "5 1 1 1", failure: "not the one that submitted"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := newCluster(t, strings.Split(tt.fates, ",")...)
			if name, value, ok := strings.Cut(tt.setting, "="); ok {
				t.Setenv(name, value)
			}
			err := c.run(t.Context(), c.open())
			if (err == nil) != (tt.failure == "") || err != nil && !strings.Contains(err.Error(), tt.failure) || c.words("arrays") != tt.arrays {
				t.Errorf("arrays of %q tasks, and the error %v", c.words("arrays"), err)
			}
		})
	}
}

func TestARestartedCoordinatorAdoptsItsJobsAndCancelsNoOthers(t *testing.T) {
	c := newCluster(t, "", "", "RUNNING", "PENDING", "SUSPENDED")
	// runUntil stops a coordinator without closing it, as a kill would.
	runUntil := func(e *Executor, shards int) {
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				if audit, _ := c.store.Verify(ctx); audit.Tasks == 1+shards {
					stop()
				}
			}
		}()
		if err := c.run(ctx, e); !errors.Is(err, context.Canceled) {
			t.Fatalf("the error is %v", err)
		}
	}
	runUntil(c.open(), 2)

	second := c.open()
	c.check(os.WriteFile("deaf", nil, 0o666))
	arrays, _ := filepath.Glob(filepath.Join(second.shared.arrays(), "*"))
	time.AfterFunc(100*time.Millisecond, func() { Work(t.Context(), arrays[0], 2, Specs{pick{}}, codeHash) })
	runUntil(second, 3)
	if c.words("arrays") != "5" || second.Adopted.Load() != 3 {
		t.Errorf("arrays of %q tasks, %d adopted", c.words("arrays"), second.Adopted.Load())
	}

	queue, _ := os.ReadFile("queue")
	c.check(os.WriteFile("queue", append(queue, "77|0|RUNNING|/elsewhere\n78|N/A|RUNNING|/\n"...), 0o666))
	if c.check(second.Close(false)); c.words("cancelled") != "--quiet 1" {
		t.Errorf("scancel got %q", c.words("cancelled"))
	}

	c.check(os.WriteFile("queue", nil, 0o666))
	third := c.open()
	c.check(errors.Join(c.run(t.Context(), third), third.Close(true)))
	if _, err := os.Stat("results.db.slurm"); c.words("arrays") != "5 2" || err == nil {
		t.Errorf("arrays of %q tasks; the folder: %v", c.words("arrays"), err)
	}
}

func TestSplitOptions(t *testing.T) {
	got, err := SplitOptions([]string{" -p short --time=1-00:00  --comment 'a b; $(c)' -c4", "--exclusive"})
	if want := []string{"-p", "short", "--time=1-00:00", "--comment=a b; $(c)", "-c4", "--exclusive"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, wrong := range []string{"", "short", "--array=0-3", "-p x -a0", "--wait", "-D /tmp"} {
		if _, err := SplitOptions([]string{wrong}); err == nil {
			t.Errorf("%q was accepted", wrong)
		}
	}
}
