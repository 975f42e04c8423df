package cli

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/sharedtest"
)

// awkwardTable has names that need quoting, an ID, missing cells and codes, and a column that
// is constant in the first three quarters of the rows. Only the rest have the colour "teal".
func awkwardTable() [][]string {
	r := random.New(3, "test")
	table := [][]string{{"id", `it's "x"\`, "größe", "flag", "late", "colour", "y", "target", "fold"}}
	for row := range 200 {
		x, size, colour := r.NormFloat64(), math.Exp(r.NormFloat64()), []string{"Red", "red", "None", "", `a"); b`, "teal"}[r.IntN(5+row/150)]
		cells := []string{
			fmt.Sprint("r", row), fmt.Sprint(x), fmt.Sprint(size), fmt.Sprint(r.IntN(2)), fmt.Sprint(row / 150), colour,
			fmt.Sprint(x + size + r.NormFloat64()), map[bool]string{true: "01", false: "no"}[x+r.NormFloat64() > 1], fmt.Sprint(3 - row/50),
		}
		if gap := r.IntN(40); gap < 4 {
			cells[[]int{1, 2, 6, 7}[gap]] = []string{"?", "-9999", "", "NA"}[gap]
		}
		table = append(table, cells)
	}
	return table
}

// splitByFold writes the rows of fold 0 to new.csv, and the others to known.csv.
func splitByFold(t *testing.T, folder string, table [][]string, separator rune) {
	for name, isNew := range map[string]bool{"known.csv": false, "new.csv": true} {
		var text strings.Builder
		out := csv.NewWriter(&text)
		out.Comma = separator
		for i, cells := range table {
			if i == 0 || (cells[len(cells)-1] == "0") == isNew {
				out.Write(cells)
			}
		}
		out.Flush()
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func readRecords(t *testing.T, path string) [][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// Each case has odd votes for two classes, or weighted ones, so that no votes tie.
func TestThePrintedCodePredictsAsWhichnormDoes(t *testing.T) {
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	if exec.Command(python, "-c", "import pandas, sklearn").Run() != nil {
		sharedtest.Missing(t, "a $PYTHON with pandas and scikit-learn")
	}
	const classes, numbers = "--label target --drop fold,y ", "--target y --drop fold,target "
	var script strings.Builder
	var wanted [][]string
	for _, tt := range []struct{ table, flags, shows string }{
		{"", classes + "--p 2 --k 5 --scaling zscore", "-9999"},
		{"", numbers + "--p 0.5 --k 9 --scaling mixed --votes triangular", "weights="},
		{"", numbers + "--distance cosine --k 61 --scaling rank --votes triangular", "weights="},
		{"", numbers + "--p 4 --k 3 --scaling minmax --reduce pca:3 --case respect", "PCA"},
		{"", numbers + "--p 1 --k 3 --scaling zscore --reduce cluster:5", "categories = [("},
		{"", classes + "--learn none --score balanced_accuracy", "Balanced"},
		{"classification/credit.a.csv", "--drop fold --p 1 --k 7 --scaling mixed", "words"},
		{"classification/sonar.csv", "--drop fold --p 1 --k 3 --scaling none", "numbers"},
		{"regression/autompg.csv", "--target target --drop fold --p 2 --k 5 --scaling rank", "Regressor"},
	} {
		folder := t.TempDir()
		if tt.table == "" {
			splitByFold(t, folder, awkwardTable(), []rune(",;\t")[len(wanted)%3])
		} else {
			splitByFold(t, folder, readRecords(t, sharedtest.Path(t, "tables", tt.table)), ',')
		}
		command := exec.Command("whichnorm", strings.Fields("compare known.csv --predict new.csv --out out.csv "+tt.flags)...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		_, code, _ := strings.Cut(string(output), "\n# ")
		if err != nil || !strings.Contains(code, tt.shows) {
			t.Fatalf("%s: %v; want %s in\n%s", tt.flags, err, tt.shows, output)
		}
		fmt.Fprintf(&script, "import os; os.chdir(%q)\n# %s\nprint(*model.predict(read('new.csv')), sep='|')\n", folder, code)
		want := []string{tt.table + " " + tt.flags}
		for _, record := range readRecords(t, filepath.Join(folder, "out.csv"))[1:] {
			want = append(want, record[1])
		}
		wanted = append(wanted, want)
	}
	command := exec.Command(python, "-W", "ignore", "-")
	command.Stdin = strings.NewReader(script.String())
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for i, want := range wanted {
		got := strings.Split(strings.TrimSpace(strings.Split(string(output), "\n")[i]), "|")
		for row, value := range want[1:] {
			a, notNumber := strconv.ParseFloat(value, 64)
			if b, _ := strconv.ParseFloat(got[row], 64); got[row] != value && (notNumber != nil || math.Abs(a-b) > 1e-5) {
				t.Errorf("%s: row %d is %s, want %s", want[0], row+1, got[row], value)
				break
			}
		}
	}
}
