package cli

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/sharedtest"
)

var kills = flag.Int("kills", 6, "the number of moments at which a study is killed")

// trial is a folder with a study whose matrices are blob files, and its results from
// a run that nothing disturbed.
type trial struct {
	*testing.T
	dir  string
	took time.Duration
}

const trialStudy = `datasets = ["embedded:wine"]
[[file]]
path = "points.csv"
label = "kind"
[knn]
p = [0.5, 1, 2]
k = [3]
scaling = ["none", "zscore"]
`

func newTrial(t *testing.T) trial {
	tr := trial{T: t, dir: t.TempDir()}
	random := rand.New(rand.NewPCG(1, 2))
	var table bytes.Buffer
	for row := range 1401 {
		for column := range 100 {
			if row == 0 {
				fmt.Fprintf(&table, "x%d,", column)
			} else {
				fmt.Fprintf(&table, "%.2f,", random.NormFloat64()+float64(row%2)/4)
			}
		}
		table.WriteString([]string{"kind\n", "a\n", "b\n"}[min(row, 1+row%2)])
	}
	tr.check(os.WriteFile(tr.path("points.csv"), table.Bytes(), 0o666))
	tr.check(os.WriteFile(tr.path("trial.toml"), []byte(trialStudy), 0o666))
	start := time.Now()
	tr.succeed("run", "trial.toml", "--db=calm.db")
	tr.took = time.Since(start)
	return tr
}

func (tr trial) path(name string) string { return filepath.Join(tr.dir, name) }

func (tr trial) check(err error) {
	tr.Helper()
	if err != nil {
		tr.Fatal(err)
	}
}

// start runs a program in the trial's folder. The buffer is whole once it has ended.
func (tr trial) start(program string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	tr.Helper()
	command, out := exec.CommandContext(tr.Context(), program, args...), new(bytes.Buffer)
	if command.Err != nil {
		sharedtest.Missing(tr, program)
	}
	command.Dir, command.Stdout, command.Stderr = tr.dir, out, out
	tr.check(command.Start())
	return command, out
}

func (tr trial) expect(status int, want, program string, args ...string) {
	tr.Helper()
	command, out := tr.start(program, args...)
	if command.Wait(); command.ProcessState.ExitCode() != status || !strings.Contains(out.String(), want) {
		tr.Fatalf("%s %q: %s, want %d and %q:\n%s", program, args, command.ProcessState, status, want, out)
	}
}

func (tr trial) succeed(args ...string) {
	tr.Helper()
	tr.expect(0, "", "whichnorm", args...)
}

func runInShards(db string) []string {
	return []string{"run", "trial.toml", "--shard-time=300us", "--db=" + db}
}

// wantWhole compares a store with the calm one, in its rows and its outputs' digests.
func (tr trial) wantWhole(db string) {
	tr.Helper()
	tr.expect(0, "No result moved", "whichnorm", "diff", "calm.db", db)
	tr.expect(0, "is ok", "whichnorm", "verify", "--db", db)
	const outputs = `SELECT group_concat(stage || name || port || digest) FROM (SELECT * FROM current_tasks JOIN outputs USING (task_id) ORDER BY stage, name, port)`
	if tr.query("calm.db", outputs) != tr.query(db, outputs) {
		tr.Fatalf("%s has other outputs", db)
	}
}

func (tr trial) query(db, sql string) (answer string) {
	tr.Helper()
	handle := sqlx.MustOpen("sqlite3", store.URI(tr.path(db), "mode=rw&_busy_timeout=30000"))
	defer handle.Close()
	tr.check(handle.Get(&answer, sql))
	return answer
}

func (tr trial) blobFiles(db string) []string {
	files, _ := filepath.Glob(tr.path(db + ".blobs/*"))
	if len(files) < 2 {
		tr.Fatalf("the blob files are %q", files)
	}
	return files
}

func TestFaults(t *testing.T) {
	calm := newTrial(t)
	for name, test := range map[string]func(trial){
		"kills": testKills, "two runs at once": testTwoRuns, "many commands at once": testManyCommands, "a full pipe": testFullPipe,
		"eviction": testEviction, "no right to write": testNoRightToWrite, "harmed blobs": testHarmedBlobs,
		"file size limit": testFileSizeLimit, "full disk": testFullDisk, "too little memory": testLittleMemory,
	} {
		t.Run(name, func(t *testing.T) { test(trial{t, calm.dir, calm.took}) })
	}
}

// Each store is stopped twice, the second time while it resumes, and some meet gc between.
func testKills(tr trial) {
	hits, shards := 0, 0
	for moment := range *kills {
		random := rand.New(rand.NewPCG(uint64(moment), 0))
		db := fmt.Sprintf("killed%d.db", moment)
		for _, signal := range []os.Signal{os.Kill, []os.Signal{os.Kill, os.Interrupt}[moment%2]} {
			command, _ := tr.start("whichnorm", runInShards(db)...)
			time.Sleep(time.Duration(random.Float64() * float64(tr.took)))
			command.Process.Signal(signal)
			if command.Wait() != nil {
				hits++
			}
			reader, err := store.OpenReader(tr.path(db))
			if err != nil && strings.Contains(err.Error(), store.ErrAbsent.Error()) {
				continue
			}
			tr.check(err)
			reader.Close()
			tr.succeed("verify", "--db", db)
			const count = `SELECT count(*) FROM tasks`
			if before := tr.query(db, count); moment%3 == 0 && tr.query(db, `SELECT coalesce(max(complete), 0) FROM runs`) == "0" {
				if tr.succeed("gc", "--db", db); tr.query(db, count) != before {
					tr.Fatalf("gc dropped tasks of the interrupted %s", db)
				}
			}
			if tr.query(db, count+` WHERE subtask`) != "0" {
				shards++
			}
		}
		tr.succeed(runInShards(db)...)
		tr.wantWhole(db)
		tr.check(os.RemoveAll(tr.path(db + ".blobs")))
	}
	tr.Logf("%d stores; %d signals stopped a run, %d amid a search's shards", *kills, hits, shards)
	if hits == 0 {
		tr.Error("no signal came before its run had ended")
	}
}

func testTwoRuns(tr trial) {
	first, firstOut := tr.start("whichnorm", runInShards("twice.db")...)
	second, secondOut := tr.start("whichnorm", runInShards("twice.db")...)
	if first.Wait() != nil || second.Wait() != nil || !strings.Contains(firstOut.String()+secondOut.String(), " 0 tasks computed") {
		tr.Fatalf("%s\n%s", firstOut, secondOut)
	}
	tr.wantWhole("twice.db")
}

func testHarmedBlobs(tr trial) {
	const db = "harmed.db"
	run := []string{"run", "trial.toml", "--db", db}
	tr.succeed(run...)
	overwrite := func(file string, keepTime bool) {
		info, err := os.Stat(file)
		tr.check(err)
		tr.check(os.WriteFile(file, make([]byte, info.Size()), 0o666))
		if keepTime {
			tr.check(os.Chtimes(file, info.ModTime(), info.ModTime()))
		}
	}
	// A run sees these for itself.
	files := tr.blobFiles(db)
	tr.check(os.Remove(files[0]))
	overwrite(files[1], false)
	tr.succeed(run...)
	tr.wantWhole(db)

	// No task would read these, as after a power cut, so it takes verify to see them.
	overwrite(files[0], true)
	tr.query(db, `UPDATE blobs SET data = zeroblob(length(data)) WHERE rowid % 2 RETURNING digest`)
	tr.expect(1, "now marked as lost", "whichnorm", "verify", "--db", db)
	tr.expect(0, "output lost", "whichnorm", "status", "trial.toml", "--db", db)
	tr.succeed(run...)
	tr.wantWhole(db)
	if lost := tr.query(db, `SELECT count(missing) FROM outputs`); lost != "0" {
		tr.Errorf("%s outputs are still lost", lost)
	}

	// A copy's files have new times, and are whole.
	tr.check(os.Chtimes(files[0], time.Now(), time.Now()))
	tr.expect(0, " 0 tasks computed", "whichnorm", run...)
}

// The limits, in blocks of 512 bytes, stop the schema, a blob file and the log.
func testFileSizeLimit(tr trial) {
	for _, blocks := range []int{20, 1500, 2600} {
		db := fmt.Sprintf("limited%d.db", blocks)
		tr.expect(1, "the disk may be full", "sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d; exec whichnorm "$@"`, blocks), "sh"}, runInShards(db)...)...)
		tr.succeed(runInShards(db)...)
		tr.wantWhole(db)
	}
}

// The disk is a tmpfs in a mount namespace of its own, and grows until the study fits.
func testFullDisk(tr trial) {
	tr.check(os.Mkdir(tr.path("disk"), 0o777))
	if exec.Command("unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", tr.path("disk")).Run() != nil {
		sharedtest.Missing(tr, "the right to mount a tmpfs")
	}
	tr.expect(0, "the disk may be full", "unshare", append([]string{"--mount", "sh", "-ec", `
		mount -t tmpfs -o size=16k tmpfs disk
		for size in 300k 1m 2m 3m 4m 64m; do
			if whichnorm "$@" 2>error; then break; fi
			grep 'the disk may be full' error || { cat error; exit 1; }
			mount -o remount,size=$size disk
		done
		whichnorm "$@"
		cp -R disk/. .`, "sh"}, runInShards("disk/full.db")...)...)
	tr.wantWhole("full.db")
}

func testLittleMemory(tr trial) {
	if _, err := os.Stat("/proc/self/limits"); err != nil {
		sharedtest.Missing(tr, "Linux")
	}
	limited := func(args ...string) []string {
		return append([]string{"-c", `ulimit -d 1000000; exec whichnorm --db small.db "$@"`, "sh"}, args...)
	}
	tr.check(os.WriteFile(tr.path("huge.csv"), nil, 0o666))
	tr.check(os.Truncate(tr.path("huge.csv"), 3<<30))
	tr.expect(1, "huge.csv: reading it needs about 6.0 GiB of memory, but ulimit -d allows", "sh", limited("compare", "huge.csv")...)

	var table bytes.Buffer
	for row := range 20_000 {
		fmt.Fprintf(&table, "%d.5,%d.5\n", row*7919%10007, row*31%1009)
	}
	tr.check(os.WriteFile(tr.path("long.csv"), table.Bytes(), 0o666))
	tr.expect(1, "neighbors needs about 3.7 GiB of memory", "sh", limited("neighbors", "long.csv", "--k=10000")...)
	tr.expect(0, "", "sh", limited("neighbors", "long.csv", "--out=near.npy")...)
	tr.expect(0, "", "sh", "-c", "ulimit -v 1000000; exec whichnorm neighbors long.csv --k=3 --jobs=2 --db small.db --out=near.npy")
}

func TestTooLargeAGridIsRefused(t *testing.T) {
	tr := trial{T: t, dir: t.TempDir()}
	exponents := "1"
	for i := 2; i < 5000; i++ {
		exponents += fmt.Sprintf(",%d.%d", 1+i/10, i%10)
	}
	tr.expect(2, "more tasks than the limit of 100000", "whichnorm", "run", "norms", "--mirror=.", "--p", exponents)
	if files, _ := os.ReadDir(tr.dir); len(files) > 0 {
		t.Errorf("it left %v", files)
	}
}
