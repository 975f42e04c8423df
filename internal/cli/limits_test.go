package cli

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

// writeRandomTable writes normal columns, and then the text that last gives for each row.
func (tr trial) writeRandomTable(name string, rows, columns int, last func(row int) string) (size int) {
	random, table := rand.New(rand.NewPCG(3, 4)), new(bytes.Buffer)
	for column := range columns {
		fmt.Fprintf(table, "x%d,", column)
	}
	table.WriteString("kind\n")
	for row := range rows {
		for range columns {
			fmt.Fprintf(table, "%.4f,", random.NormFloat64())
		}
		fmt.Fprintln(table, last(row))
	}
	tr.check(os.WriteFile(tr.path(name), table.Bytes(), 0o666))
	return table.Len()
}

func classesInTurn(count int) func(int) string {
	return func(row int) string { return fmt.Sprint("c", row%count) }
}

// within runs a command with that many MiB for its data.
func (tr trial) within(mebibytes, status int, want, command string) {
	tr.Helper()
	if _, err := os.Stat("/proc/self/limits"); err != nil {
		sharedtest.Missing(tr, "Linux")
	}
	tr.expect(status, want, "sh", "-c", fmt.Sprintf("ulimit -d %d; exec whichnorm --jobs 2 %s", mebibytes<<10, command))
}

func TestWorkFitsInMemoryOrIsRefusedWithItsEstimate(t *testing.T) {
	tr := trial{T: t, dir: t.TempDir()}
	tr.writeRandomTable("long.csv", 14_000, 3, classesInTurn(2))
	tr.within(1024, 1, "reduce needs about 2.2 GiB of memory, but ulimit -d allows", "reduce long.csv --method mds")
	tr.within(1024, 1, "narrow needs about 2.2 GiB of memory", "compare long.csv --reduce mds")
	tr.within(1024, 0, "", "reduce long.csv --method mds-classical")

	tr.writeRandomTable("wide.csv", 20, 14_000, classesInTurn(2))
	tr.within(1024, 1, "reduce needs about 2.2 GiB of memory", "reduce wide.csv --method cluster")

	cells := make([]byte, 500_000*30)
	rand.NewChaCha8([32]byte{}).Read(cells)
	header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (500000, 30), }")
	tr.check(os.WriteFile(tr.path("large.npy"), append([]byte(header), cells...), 0o666))
	tr.within(720, 1, "spectrum needs about 687 MiB of memory", "dim large.npy")

	tr.writeRandomTable("classes.csv", 4500, 2, classesInTurn(1500))
	tr.within(400, 1, "into 1500 classes needs about", "classify classes.csv --label kind --splits 2")

	// The file is small, so only the memory sets a limit to its encoding.
	tr.writeRandomTable("levels.csv", 25_000, 1, classesInTurn(1000))
	tr.within(300, 1, "1000 columns, which needs about 381 MiB of memory, but ulimit -d allows", "dim levels.csv --label x0 --keep kind")
	tr.check(os.WriteFile(tr.path("new.csv"), []byte("x0,kind\n0.5,c7\n"), 0o666))
	tr.succeed("neighbors", "levels.csv", "--keep=kind", "--query=new.csv", "--scaling=none")
}

func TestTooManySlicesAreRefusedWithTheirEstimate(t *testing.T) {
	tr := trial{T: t, dir: t.TempDir()}
	tr.within(1024, 1, "of memory, but ulimit -d allows", "attribute --slice 40 "+filepath.Join(sharedtest.Path(t), "novels"))
}

func TestAShortageThatNoEstimateSawEndsWithAMessage(t *testing.T) {
	tr := trial{T: t, dir: t.TempDir()}
	tr.check(os.WriteFile(tr.path("sparse.svm"), []byte(strings.Repeat("1 1:1 20000:2\n2 2:1\n", 750)), 0o666))
	tr.within(300, 1, "whichnorm: the next step needs about", "compare sparse.svm --learn weights") // A learner writes the rows out.
}

func TestCompareOfANarrowTableStoresLessThanTenTimesItsFile(t *testing.T) {
	tr := trial{T: t, dir: t.TempDir()}
	size := tr.writeRandomTable("narrow.csv", 30_000, 3, classesInTurn(2))
	tr.succeed("compare", "narrow.csv", "--db=store/results.db")
	stored := 0
	tr.check(filepath.Walk(tr.path("store"), func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			stored += int(info.Size())
		}
		return err
	}))
	if stored > 10*size {
		t.Errorf("a file of %d bytes left %d", size, stored)
	}
	tr.succeed("compare", "narrow.csv", "--db=store/results.db")
	if computed := tr.query("store/results.db", `SELECT count(*) FROM stage_runs WHERE run = 2 AND NOT cached`); computed != "0" {
		t.Errorf("the rerun computed %s tasks", computed)
	}
	// Another k needs lists that were not stored.
	other := []string{"compare", "narrow.csv", "--p=1,2", "--k=2", "--scaling=zscore"}
	tr.succeed(append(other, "--db=store/results.db")...)
	tr.succeed(append(other, "--db=fresh.db")...)
	const scores = `SELECT group_concat(distance || accuracy || ci_low) FROM (SELECT * FROM knn_scores WHERE k = 2 ORDER BY distance)`
	if got, want := tr.query("store/results.db", scores), tr.query("fresh.db", scores); got != want {
		t.Errorf("from lists found again the scores are %s, and afresh %s", got, want)
	}
}
