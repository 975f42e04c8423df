package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Every cell that the analysis leaves out holds the word secret, but for the times.
func TestTheStoreHoldsNoCellThatWasLeftOut(t *testing.T) {
	d := desk{t, t.TempDir()}
	admitted := func(row int) int { return 1_500_000_001 + 86_413*(row/2) }
	table, named := "Secret ward,,,,,,,,\nid,name,remark,timestamp,family,dropped,x,y,kind\n", ",x,y,kind\n"
	for i := range 90 {
		measured := fmt.Sprintf("%d.5,%d.25,%c\n", i*37%101, i*53%103, 'a'+i*7%11%2)
		table += fmt.Sprintf("secret%d,Secret Person %[1]d,secret remark no. %[1]d,%d,secret family %d,secret%d,%s", i, admitted(i), i/3, i%2, measured)
		named += fmt.Sprintf("secret%d,%s", i, measured)
	}
	d.write("ward.csv", table+"Source: secret files,,,,,,,,\n")
	d.write("named.csv", named)
	d.write("scores.csv", "set,a,b\nw,1,2\nsecret,2,\ny,1,4\nz,2,5\n")
	columns := []string{"--label", "kind", "--group", "family", "--drop", "dropped"}
	compare := append([]string{"compare", "ward.csv", "--p", "2", "--k", "1", "--scaling", "none"}, columns...)

	// The second round finds everything cached, so its exports come from the input.
	for range 2 {
		d.run(append(compare, "--predict", "ward.csv", "--out", "new.csv", "--save-predictions", "known.csv")...)
		d.run(append([]string{"reduce", "ward.csv", "--out", "small.csv"}, columns...)...)
		d.run("reduce", "named.csv", "--method", "mds", "--out", "map.csv")
		for name, want := range map[string]string{"new.csv": "Secret Person 41,", "known.csv": "Secret Person 41,", "small.csv": "Secret Person 41,", "map.csv": "secret41,"} {
			export, err := os.ReadFile(filepath.Join(d.dir, name))
			if err != nil || !strings.Contains(string(export), want) {
				t.Errorf("%s lacks %q (%v)", name, want, err)
			}
			must(t, os.Remove(filepath.Join(d.dir, name)))
		}
	}
	d.write("mine.toml", "[[file]]\npath = \"ward.csv\"\nlabel = \"kind\"\ngroup = \"family\"\ndrop = [\"dropped\"]\n[knn]\np = [2]\nk = [1]\nscaling = [\"none\"]\n")
	d.run("run", "mine.toml")
	d.run("neighbors", "named.csv")
	d.run("classify", "named.csv", "--splits", "2")
	d.run("dim", "named.csv")
	d.run("rank", "scores.csv")
	d.run("verify")

	forbidden := [][]byte{[]byte("secret"), []byte("Secret"), binary.BigEndian.AppendUint64(nil, math.Float64bits(float64(admitted(41))))}
	must(t, filepath.WalkDir(d.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(path, "results.db") {
			return err
		}
		stored, err := os.ReadFile(path)
		for _, cell := range forbidden {
			if at := bytes.Index(stored, cell); at >= 0 {
				t.Errorf("%s holds %q", entry.Name(), stored[max(0, at-40):min(len(stored), at+40)])
			}
		}
		return err
	}))
}
