package cli

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

// runInFolder runs the program, which TestMain has put on the PATH, for its CSV.
func runInFolder(t *testing.T, folder string, args ...string) (records [][]string, stderr string, err error) {
	t.Helper()
	var messages strings.Builder
	command := exec.CommandContext(t.Context(), "whichnorm", slices.Concat(args, []string{"--format", "csv", "--db", filepath.Join(t.TempDir(), "results.db")})...)
	command.Dir, command.Stderr = folder, &messages
	stdout, err := command.Output()
	if err == nil {
		records, err = csv.NewReader(bytes.NewReader(stdout)).ReadAll()
	}
	return records, messages.String(), err
}

// TestKnownFaults runs the inputs on which other tools give wrong answers.
func TestKnownFaults(t *testing.T) {
	folder := sharedtest.Path(t, "cases")
	for _, fields := range readCases(t, filepath.Join(folder, "cases.tsv")) {
		fault, args, where, column, expected := fields[0], fields[1], fields[2], fields[3], fields[4]
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			records, stderr, err := runInFolder(t, folder, strings.Fields(args)...)
			if column == "stderr" {
				if err == nil || !regexp.MustCompile(expected).MatchString(stderr) {
					t.Errorf("%s: got %v and %q, want a failure that matches %s", args, err, stderr, expected)
				}
				return
			}
			if err != nil {
				t.Fatalf("%s: %v: %s", args, err, stderr)
			}
			key, value, _ := strings.Cut(where, "=")
			cell := func(record []string, name string) string { return record[slices.Index(records[0], name)] }
			row := slices.IndexFunc(records[1:], func(record []string) bool { return where == "" || cell(record, key) == value })
			if row < 0 {
				t.Fatalf("%s: no row has %s", args, where)
			}
			got, want := mustParseFloat(t, cell(records[1+row], column)), mustParseFloat(t, expected)
			if !(math.Abs(got-want) <= mustParseFloat(t, fields[5])*max(1, math.Abs(want))) {
				t.Errorf("%s: %s is %v, want %v", args, column, got, want)
			}
		})
	}
}

func mustParseFloat(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// TestOrdinaryFiles runs the files, as other programs save them, that are easily misread.
func TestOrdinaryFiles(t *testing.T) {
	folder := sharedtest.Path(t, "faults")
	for _, fields := range readCases(t, filepath.Join(folder, "faults.tsv")) {
		fault, args, check, expected := fields[0], fields[1], fields[2], fields[3]
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			records, stderr, err := runInFolder(t, folder, strings.Fields(args)...)
			if err != nil && check != "stderr" {
				t.Fatalf("%s: %v: %s", args, err, stderr)
			}
			if check != "same" {
				got := map[string]string{"stdout": asText(records), "stderr": stderr}[check]
				for _, pattern := range requiredPatterns(expected) {
					if !regexp.MustCompile(pattern).MatchString(got) {
						t.Errorf("%s: %s does not match %s:\n%s", args, check, pattern, got)
					}
				}
				return
			}
			reference, stderr, err := runInFolder(t, folder, strings.Fields(expected)...)
			if err != nil || len(reference) < 2 {
				t.Fatalf("%s gives no rows: %v: %s", expected, err, stderr)
			}
			if got, want := comparableCells(records), comparableCells(reference); got != want {
				t.Errorf("%s gives\n%s\nbut %s gives\n%s", args, got, expected, want)
			}
		})
	}
}

// readCases returns the fields of each line below the header.
func readCases(t *testing.T, path string) (cases [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimRight(string(text), "\n"), "\n")[1:] {
		cases = append(cases, strings.Split(line, "\t"))
	}
	return cases
}

func asText(records [][]string) string {
	var text strings.Builder
	for _, record := range records {
		text.WriteString(strings.Join(record, ",") + "\n")
	}
	return text.String()
}

// requiredPatterns parts Python's (?=a)(?=b), which package regexp lacks, into a and b.
func requiredPatterns(pattern string) []string {
	flags, lookaheads, found := strings.Cut(pattern, "(?=")
	if !found {
		return []string{pattern}
	}
	var patterns []string
	for part := range strings.SplitSeq(lookaheads, "(?=") {
		patterns = append(patterns, flags+"("+part)
	}
	return patterns
}

// comparableCells rounds the numbers, and leaves out what depends on a file's or a class's name.
func comparableCells(records [][]string) string {
	rows := make([][]string, len(records))
	for i, record := range records {
		for j, cell := range record {
			if x, err := strconv.ParseFloat(cell, 64); err == nil {
				cell = strconv.FormatFloat(x, 'g', 10, 64)
			}
			if !slices.Contains([]string{"study", "dataset", "ci_low", "ci_high"}, records[0][j]) {
				rows[i] = append(rows[i], cell)
			}
		}
	}
	return asText(rows)
}
