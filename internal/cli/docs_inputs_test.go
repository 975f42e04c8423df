package cli

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whichnorm/internal/sys/sharedtest"
)

// fill makes up the files that the manual's examples name, and links to the
// folders of the checkout that they read.
func (f exampleFolder) fill(t *testing.T) {
	for _, name := range []string{"fetch", "sql"} {
		if err := os.Symlink(filepath.Join(sharedtest.Root(t), name), f.path(name)); err != nil {
			t.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	table := func(name, lastColumns string, lastCells func(row int) string) {
		var text strings.Builder
		fmt.Fprintln(&text, "a,b,c,d,e,f,"+lastColumns)
		for row := range 60 {
			for range 6 {
				fmt.Fprintf(&text, "%.3f,", random.NormFloat64()+float64(row%2))
			}
			fmt.Fprintln(&text, lastCells(row))
		}
		f.write(t, name, text.String())
	}
	class := func(row int) string { return []string{"benign", "malignant"}[row%2] }
	table("cells.csv", "kind", class)
	table("new.csv", "kind", class)
	table("old.csv", "kind", class)
	table("houses.csv", "price", func(int) string { return fmt.Sprintf("%.2f", 100+50*random.Float64()) })
	table("visits.csv", "date,patient,outcome", func(row int) string { return fmt.Sprintf("2020-01-%02d,p%d,%s", 1+row%28, row%20, class(row)) })
	f.write(t, "roads.csv", ",A,B,C,D\nA,0,3,4,6\nB,3,0,5,4\nC,4,5,0,3\nD,6,4,3,0\n")

	header := "{'descr': '<f8', 'fortran_order': False, 'shape': (40, 5), }"
	matrix := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", header)
	for range 40 * 5 {
		matrix = binary.LittleEndian.AppendUint64(matrix, math.Float64bits(random.Float64()))
	}
	f.write(t, "X.npy", string(matrix))

	text := func(name string, author int) {
		var words strings.Builder
		for range 2000 {
			word := int(random.ExpFloat64()*float64(30+10*author)) % (26 * 26)
			fmt.Fprintf(&words, "%c%c ", 'a'+word/26, 'a'+word%26)
		}
		f.write(t, name, words.String())
	}
	for author, name := range []string{"Ash", "Birch", "Cedar"} {
		for _, title := range []string{"One", "Two", "Three"} {
			text("novels/"+name+"_"+title+".txt", author)
		}
	}
	text("disputed.txt", 1)
}
