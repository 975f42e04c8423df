package reports

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/eval/score"
	"whichnorm/internal/present/query"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/sharedtest"
)

func readShared(t *testing.T, path ...string) string {
	text, err := os.ReadFile(sharedtest.Path(t, path...))
	check(t, err)
	return string(text)
}

// referenceScores reads a file of scores. One without a tie rule is the authors'.
func referenceScores(t *testing.T, file string) []scoredSet {
	var catalog struct {
		Datasets []struct {
			Name      string
			Rows      int
			Positives json.RawMessage
		}
	}
	check(t, json.Unmarshal([]byte(readShared(t, "catalog.json")), &catalog))
	records, err := csv.NewReader(strings.NewReader(readShared(t, "reference", file))).ReadAll()
	check(t, err)
	sets := make(map[string]scoredSet)
	for _, entry := range catalog.Datasets {
		for _, record := range records[1:] {
			if record[0] != entry.Name {
				continue
			}
			field := func(name string) string { return record[slices.Index(records[0], name)] }
			number := func(name string) float64 { return parse(t, field(name)) }
			var positives []int
			check(t, json.Unmarshal(entry.Positives, &positives))
			label, rule := int(number("task"))-1, score.Rule{K: int(number("k")), Ties: "published"}
			if slices.Contains(records[0], "ties") {
				rule.Ties = knn.TieRule(field("ties"))
			}
			if sets[entry.Name] == nil {
				sets[entry.Name] = make(scoredSet)
			}
			set, m := sets[entry.Name], method{field("scaling"), metric.Norm(number("p"))}
			set[m] = append(set[m], score.Summary{
				Rule: rule, Label: label, N: entry.Rows, ClassCounts: []int{entry.Rows - positives[label], positives[label]},
				TNNSC: number("tnnsc"), Accuracy: number("accuracy"), Sensitivity: new(number("sensitivity")), Specificity: new(number("specificity")),
			})
		}
	}
	return slices.Collect(maps.Values(sets))
}

// printedTable returns the cells of those lines of a table that hold figures.
func printedTable(t *testing.T, number string) [][]string {
	_, rest, _ := strings.Cut(readShared(t, "papers", "norms.txt"), "\nTable "+number+". ")
	var rows [][]string
	for _, line := range strings.Split(strings.Split(rest, "\n\n")[1], "\n")[1:] {
		if strings.Contains(line, "\t") && !strings.HasPrefix(line, "\t\t") {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}

// asPrinted reports whether a figure rounds to the printed one.
func asPrinted(t *testing.T, figure, printed string) bool {
	return math.Abs(parse(t, figure)-parse(t, printed)) <= 0.5e-4
}

func parse(t *testing.T, text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	check(t, err)
	return number
}

func sameFriedmanRow(t *testing.T, ours, printed []string) bool {
	marks := strings.NewReplacer("-", "").Replace(strings.Join(ours[5:13], "\t"))
	return parse(t, ours[2]) < 1e-4 && slices.Contains(strings.Fields(ours[3]), "l"+printed[3]) &&
		asPrinted(t, ours[4], printed[4]) && strings.TrimRight(marks, "\t") == strings.Join(printed[5:], "\t")
}

func TestTheAuthorsScoresGiveTheirTables(t *testing.T) {
	db := newDatabase(t)
	db.addStudy("norms", referenceScores(t, "knn_published.csv"))
	samePValues := func(ours, printed []string) bool {
		return slices.EqualFunc(ours[2:5], printed[2:], func(a, b string) bool { return asPrinted(t, a, b) })
	}
	for number, same := range map[string]func(ours, printed []string) bool{
		"5":  func(ours, printed []string) bool { return slices.Equal(ours[3:11], printed[1:]) },
		"6":  func(ours, printed []string) bool { return sameFriedmanRow(t, ours, printed) },
		"10": samePValues,
		"11": samePValues,
	} {
		ours, printed := db.report("norms-table"+number, nil), printedTable(t, number)
		if len(ours) != len(printed) || len(ours) == 0 {
			t.Fatalf("Table %s has %d rows, and the paper's %d", number, len(ours), len(printed))
		}
		for i := range ours {
			if !same(ours[i], printed[i]) {
				t.Errorf("Table %s has\n%q\nand the paper's\n%q", number, ours[i], printed[i])
			}
		}
	}
	compared := 0
	for _, row := range db.report("norms-published", nil) {
		if k, published, reproduced := row[1], row[6], row[7]; k == "11" {
			compared++
			if !asPrinted(t, reproduced, published) || row[9] != row[10] {
				t.Errorf("norms-published has %q", row)
			}
		}
	}
	if want := 240 + 9 + 27 + 27; compared != want {
		t.Errorf("norms-published compares %d figures at k = 11, want %d", compared, want)
	}
}

func TestIndependentScoresGiveTheUnscaledRowsOfTable7(t *testing.T) {
	db := newDatabase(t)
	db.addStudy("norms", referenceScores(t, "knn_expected.csv"))
	ours := db.report("norms-table7", query.Params{"ties": "published"})
	for i, printed := range printedTable(t, "7")[:3] {
		if !sameFriedmanRow(t, ours[i], printed) {
			t.Errorf("got\n%q\nwant\n%q", ours[i], printed)
		}
	}
}
