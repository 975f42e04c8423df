package main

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

	"whichnorm/internal/sharedtest"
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
	text, err := os.ReadFile(filepath.Join(folder, "cases.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimRight(string(text), "\n"), "\n")[1:] {
		fields := strings.Split(line, "\t")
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
