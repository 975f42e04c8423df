package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/numeric/random"
)

// labelledTable returns a header and rows: a subject, a class, and columns of which
// every second one is coarse enough to tie.
func labelledTable(rows, cols int) [][]string {
	r, table := random.New(1, "test"), [][]string{{"subject", "kind"}}
	for j := range cols {
		table[0] = append(table[0], fmt.Sprint("x", j))
	}
	for row := range rows {
		class := r.IntN(3)
		line := []string{fmt.Sprint("s", row/3), "abc"[class : class+1]}
		for j := range cols {
			line = append(line, fmt.Sprintf("%.*f", j%2, r.NormFloat64()+0.5*float64(class)))
		}
		table = append(table, line)
	}
	return table
}

func writeCells(tb testing.TB, path string, table [][]string) {
	var text strings.Builder
	for _, line := range table {
		text.WriteString(strings.Join(line, ",") + "\n")
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o666); err != nil {
		tb.Fatal(err)
	}
}

func TestShufflingChangesNoScoreNorVerdict(t *testing.T) {
	r, table := random.New(2, "test"), labelledTable(150, 4)
	shuffled, columns := make([][]string, len(table)), r.Perm(len(table[0]))
	for i, line := range table {
		for _, j := range columns {
			shuffled[i] = append(shuffled[i], line[j])
		}
	}
	r.Shuffle(len(table)-1, func(i, j int) { shuffled[1+i], shuffled[1+j] = shuffled[1+j], shuffled[1+i] })
	for _, flags := range []string{"--drop subject", "--group subject --score macro_f1", "--drop subject,x1,x3 --duplicates group --score balanced_accuracy"} {
		answer := func(table [][]string, jobs string) ([][]string, string) {
			folder := t.TempDir()
			writeCells(t, filepath.Join(folder, "t.csv"), table)
			records, stderr, err := runInFolder(t, folder, append([]string{"compare", "t.csv", "--label", "kind", "--jobs", jobs}, strings.Fields(flags)...)...)
			if err != nil || len(records) != 1+118 {
				t.Fatalf("%s: %d lines, %v: %s", flags, len(records), err, stderr)
			}
			return records, stderr[strings.Index(stderr, "Verdict"):]
		}
		want, wantVerdict := answer(table, "1")
		if got, gotVerdict := answer(shuffled, "3"); !slices.EqualFunc(got, want, slices.Equal) || gotVerdict != wantVerdict {
			t.Errorf("%s: shuffled, it gives %v and %s; want %v and %s", flags, got[1], gotVerdict, want[1], wantVerdict)
		}
	}
}

func TestAFileIsKnownByItsBytes(t *testing.T) {
	t.Chdir(t.TempDir())
	searches := func(file string) string {
		if output, err := exec.Command("whichnorm", "compare", file, "--label", "kind", "--drop", "subject", "--grid", "norms").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		output, _ := exec.Command("whichnorm", "sql", "--format", "csv", `SELECT count(*) > 0, sum(stage = 'neighbors')
			FROM stage_runs WHERE run = (SELECT max(run) FROM stage_runs) AND NOT cached`).Output()
		return string(output[strings.LastIndex(strings.TrimSpace(string(output)), "\n")+1:])
	}
	table := labelledTable(40, 2)
	table[1][3] = "1.5"
	writeCells(t, "first.csv", table)
	searches("first.csv")
	if err := os.Rename("first.csv", "second.csv"); err != nil {
		t.Fatal(err)
	}
	if got := searches("second.csv"); got != "0,\n" {
		t.Errorf("renaming reran tasks: %q", got)
	}
	before, _ := os.Stat("second.csv")
	table[1][3] = "1.6"
	writeCells(t, "second.csv", table)
	if err := os.Chtimes("second.csv", before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	if got := searches("second.csv"); got != "1,27\n" {
		t.Errorf("an edit of equal size and time gave %q, want all 27 searches", got)
	}
}

// BenchmarkCompare times the whole process on a cold store.
func BenchmarkCompare(b *testing.B) {
	for _, shape := range [][2]int{{1000, 30}, {20_000, 50}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			file := filepath.Join(b.TempDir(), "t.csv")
			writeCells(b, file, labelledTable(shape[0], shape[1]))
			for b.Loop() {
				command := exec.Command("whichnorm", "compare", file, "--label", "kind", "--drop", "subject", "--db", filepath.Join(b.TempDir(), "results.db"))
				if output, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
			}
		})
	}
}
