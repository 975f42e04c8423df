package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestDriftIsNoSignal scores a random walk, whose classes come in runs and have nothing to do with it.
func TestDriftIsNoSignal(t *testing.T) {
	t.Parallel()
	folder, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var walk [8]float64
	var readings []string
	for i, class := 0, 0; i < 900; i++ {
		if i%12 == 0 {
			class = random.IntN(2)
		}
		row := ""
		for j := range walk {
			walk[j] += random.NormFloat64()
			row += fmt.Sprintf("%.2f,", walk[j])
		}
		readings = append(readings, row+[]string{"open", "shut"}[class])
	}
	const header, start = "a,b,c,d,e,f,g,h,kind", 1709251200
	spelt := func(layout string) func(int) string {
		return func(i int) string { return time.Unix(int64(start+600*i), 0).UTC().Format(layout) }
	}
	files := map[string]string{"plain.csv": header + "\n" + strings.Join(readings, "\n")}
	for names, cells := range map[string]func(int) string{
		"when":       spelt(time.DateTime),
		"day,clock":  spelt("2006-01-02,15:04"),
		"created_at": func(i int) string { return fmt.Sprint(start + 600*i) },
	} {
		text := header + "," + names + "\n"
		for _, i := range random.Perm(len(readings)) {
			text += readings[i] + "," + cells(i) + "\n"
		}
		files[names+".csv"] = text
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	scoreOf := make(map[bool]float64)
	for _, tt := range []struct {
		args, says string
		blocked    bool
	}{
		{"plain.csv", "too high without --time row", false},
		{"when.csv --drop when", "when (dropped)", false},
		{"plain.csv --time row", "time: the file's order is cut into", true},
		{"when.csv --time when", "time: when is cut into", true},
		{"when.csv", "far nearer in time than chance, so when is cut", true},
		{"day,clock.csv", "so day is cut", true},
		{"created_at.csv", "so created_at is cut", true},
	} {
		records, stderr, err := runInFolder(t, folder, strings.Fields("compare --p 2 --k 1 --scaling zscore "+tt.args)...)
		if err != nil || !strings.Contains(stderr, tt.says) {
			t.Errorf("%s: got %v and %q, want %q", tt.args, err, stderr, tt.says)
			continue
		}
		got := mustParseFloat(t, records[1][slices.Index(records[0], "accuracy")])
		if earlier, ok := scoreOf[tt.blocked]; ok && got != earlier || tt.blocked && got > 0.6 || !tt.blocked && got < 0.9 {
			t.Errorf("%s: the accuracy is %v; earlier ones are %v", tt.args, got, scoreOf)
		}
		scoreOf[tt.blocked] = got
	}
}
