package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/sharedtest"
)

// output returns what a command that must succeed prints. It may be called concurrently.
func (tr trial) output(line string) string {
	command, complaints := exec.CommandContext(tr.Context(), "whichnorm", strings.Fields(line)...), new(bytes.Buffer)
	command.Dir, command.Stderr = tr.dir, complaints
	out, err := command.Output()
	if err != nil {
		tr.Errorf("%s: %v\n%s", line, err, complaints)
	}
	return string(out)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Most of these share a study's name, and many share tasks and shards.
func testManyCommands(tr trial) {
	const compare = "compare points.csv --label=kind --scaling=none --shard-time=300us --format=csv "
	lines := []string{
		compare + "--p=1 --k=1", compare + "--p=1 --k=3", compare + "--p=2 --k=1", compare + "--p=1,2 --k=1", compare + "--p=1 --k=1 --drop=x0",
		compare + "--p=1 --k=1 --group=x1", "neighbors points.csv --p=1", "neighbors points.csv --p=2", "neighbors points.csv --p=2",
		"run quick --p=1,2 --scaling=none", "run quick --p=2,4 --scaling=none", "reduce points.csv --dims=2",
	}
	together := make([]string, len(lines))
	var running sync.WaitGroup
	for i, line := range lines {
		running.Go(func() { together[i] = tr.output(line + " --db=together.db") })
	}
	for !exists(tr.path("together.db.blobs")) && !tr.Failed() {
		time.Sleep(10 * time.Millisecond)
	}
	tr.output("gc --db=together.db") // It gets in as the last command starts to print.
	running.Wait()
	for i, line := range lines {
		if alone := tr.output(fmt.Sprintf("%s --db=alone%d.db", line, i)); alone == "" || alone != together[i] {
			tr.Errorf("%s gives\n%.500s\nbut alone\n%.500s", line, together[i], alone)
		}
	}
	tr.expect(0, "is ok", "whichnorm", "verify", "--db=together.db")
	if runtime.GOOS == "windows" { // Its modes do not say who may read a file.
		return
	}
	for _, pattern := range []string{"together.db*", "together.db.blobs/*"} {
		files, _ := filepath.Glob(tr.path(pattern))
		for _, file := range files {
			if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 {
				tr.Errorf("%s is not its owner's alone: %v, %v", file, info.Mode(), err)
			}
		}
	}
}

// A command whose reader has stopped, as a pager does, holds up neither a run nor gc,
// which leaves its run alone.
func testFullPipe(tr trial) {
	const line = "neighbors points.csv --p=1 --k=50 --format=csv --db=paged.db"
	ctx, cancel := context.WithTimeout(tr.Context(), time.Minute)
	defer cancel()
	paged := exec.CommandContext(ctx, "whichnorm", strings.Fields(line)...)
	paged.Dir = tr.dir
	pipe, err := paged.StdoutPipe()
	tr.check(err)
	tr.check(paged.Start())
	first := make([]byte, 1)
	_, err = io.ReadFull(pipe, first)
	tr.check(err)
	want := tr.output(line)
	tr.output(strings.Replace(line, "--p=1", "--p=2", 1))
	tr.expect(0, "old runs of neighbors points.csv (2)", "whichnorm", "gc", "--db=paged.db")
	rest, _ := io.ReadAll(pipe)
	if err := paged.Wait(); err != nil || string(first)+string(rest) != want || len(want) < 1<<18 {
		tr.Errorf("the paged command gave %d bytes of %d: %v", 1+len(rest), len(want), err)
	}
	tr.expect(0, "old runs of neighbors points.csv (1)", "whichnorm", "gc", "--db=paged.db")
}

// The cache is filled by recording an old blob as larger than it is.
func testEviction(tr trial) {
	const compare = "compare points.csv --label=kind --scaling=zscore --p=1 --db=evicted.db "
	want := tr.output(compare + "--k=3")
	const scores = `SELECT group_concat(accuracy) FROM knn_scores WHERE study = 'compare points.csv'`
	rows, files := tr.query("evicted.db", scores), tr.blobFiles("evicted.db")
	tr.query("evicted.db", fmt.Sprintf(`UPDATE outputs SET size = size + %d WHERE size > 1 << 18 RETURNING port`, store.CacheBytes))
	tr.output("run quick --p=1 --scaling=none --db=evicted.db")
	tr.query("evicted.db", fmt.Sprintf(`UPDATE outputs SET size = size - %d WHERE size > %[1]d RETURNING port`, store.CacheBytes))
	if left, _ := filepath.Glob(tr.path("evicted.db.blobs/*")); slices.Contains(left, files[0]) || tr.query("evicted.db", scores) != rows {
		tr.Errorf("%q are left, or result rows changed", left)
	}
	tr.expect(0, "is ok", "whichnorm", "verify", "--db=evicted.db")
	if again := tr.output(compare + "--k=3"); again != want {
		tr.Errorf("after eviction:\n%s\nbefore:\n%s", again, want)
	}
	if got, want := tr.output(compare+"--k=15"), tr.output(compare+"--k=15 --db=roomy.db"); got != want {
		tr.Errorf("from evicted inputs:\n%s\nfrom fresh ones:\n%s", got, want)
	}
	tr.expect(0, "is ok", "whichnorm", "verify", "--db=evicted.db")
}

func testNoRightToWrite(tr trial) {
	bound := []string{"env"}
	if os.Getuid() == 0 { // Without this capability, modes bind root too.
		bound = []string{"setpriv", "--bounding-set=-dac_override"}
		if exec.Command(bound[0], bound[1], "true").Run() != nil {
			sharedtest.Missing(tr, "setpriv")
		}
	}
	expect := func(status int, want string, args ...string) {
		tr.Helper()
		tr.expect(status, want, bound[0], slices.Concat(bound[1:], []string{"whichnorm"}, args)...)
	}
	// The lock must be opened for writing, or NFS refuses to take it.
	tr.check(os.WriteFile(tr.path("locked.db.lock"), nil, 0o400))
	expect(1, "cannot be written", "run", "--db=locked.db")

	old, err := os.ReadFile(filepath.Join(sharedtest.Root(tr.T), "migrations/testdata/format1-commands.db"))
	tr.check(err)
	for _, modes := range []struct{ folder, file fs.FileMode }{{0o500, 0o400}, {0o500, 0o600}, {0o700, 0o400}} {
		folder := tr.TempDir()
		databases := []string{filepath.Join(folder, "new.db"), filepath.Join(folder, "old.db")}
		tr.succeed("run", "quick", "--p=1,2", "--scaling=none", "--db", databases[0])
		tr.check(os.WriteFile(databases[1], old, 0o600))
		for _, db := range databases {
			tr.check(os.Chmod(db, modes.file))
		}
		tr.check(os.Chmod(folder, modes.folder))
		before, _ := filepath.Glob(folder + "/*")
		for _, db := range databases {
			expect(0, "is ok", "verify", "--db", db)
			expect(0, "to run", "status", "--db", db)
			expect(0, "No result moved", "diff", db, db)
			expect(0, "", "html", "--db", db, "--out=page.html")
			expect(0, "l1", "sql", "SELECT distance FROM knn_scores", "--db", db)
			expect(1, "cannot be written", "run", "--db", db)
		}
		if modes.folder == 0o500 {
			expect(1, "cannot be written", "run", "--db", filepath.Join(folder, "another.db"))
			expect(1, "cannot be written", "run", "--db", filepath.Join(folder, "below", "another.db"))
		}
		if after, _ := filepath.Glob(folder + "/*"); !slices.Equal(before, after) {
			tr.Errorf("with modes %o the folder held %q, and now %q", modes, before, after)
		}
		tr.check(os.Chmod(folder, 0o700))
	}
}
