package cli

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
	"whichnorm/sql/reports"
)

func TestReportsAgreeWithTheShellAfterQuick(t *testing.T) {
	db := filepath.Join(t.TempDir(), "results.db")
	if output, err := exec.Command("whichnorm", "run", "quick", "--db", db).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	compareReportsWithShell(t, db, "norms-")
}

func TestReportsAgreeWithTheShellOnTheExample(t *testing.T) {
	db := filepath.Join(sharedtest.Root(t), "results.db.example")
	if _, err := os.Stat(db); errors.Is(err, fs.ErrNotExist) {
		t.Skip("results.db.example is absent")
	}
	compareReportsWithShell(t, db, "")
}

// compareReportsWithShell runs every report through this program and through the
// stock sqlite3 shell. Those whose names have the given prefix must give rows.
func compareReportsWithShell(t *testing.T, db, prefixWithRows string) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		sharedtest.Missing(t, "sqlite3")
	}
	for _, report := range reports.All() {
		t.Run(report.Name, func(t *testing.T) {
			ours := csvOutput(t, exec.Command("whichnorm", "report", report.Name, "--db", db, "--format", "csv"))
			shell := exec.Command("sqlite3", "-init", os.DevNull, "-bail", "-csv", "-header", db)
			shell.Stdin = strings.NewReader(report.SQL)
			theirs := csvOutput(t, shell)
			if len(ours) == 1 {
				if strings.HasPrefix(report.Name, prefixWithRows) {
					t.Fatal("no rows")
				}
				ours = nil // Without rows the shell prints no header.
			}
			if len(ours) != len(theirs) {
				t.Fatalf("%d lines, and %d in the shell", len(ours), len(theirs))
			}
			for i := range ours {
				if !slices.EqualFunc(ours[i], theirs[i], sameAsInShell) {
					t.Fatalf("line %d is\n%q\nand in the shell\n%q", i+1, ours[i], theirs[i])
				}
			}
		})
	}
}

func csvOutput(t *testing.T, command *exec.Cmd) [][]string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	records, err := csv.NewReader(bytes.NewReader(output)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// sameAsInShell allows for the shell's 15 digits.
func sameAsInShell(ours, theirs string) bool {
	a, errA := strconv.ParseFloat(ours, 64)
	b, errB := strconv.ParseFloat(theirs, 64)
	return ours == theirs || errA == nil && errB == nil && (a == b || math.Abs(a/b-1) < 1e-13)
}
