package cli

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestNoEscapeCodeReachesTheTerminal(t *testing.T) {
	const red = "\x1b[31m\u009b"
	d, table, scores, texts := desk{t, t.TempDir()}, red+"cells.csv", red+"scores.csv", red+"texts"
	rows := "id,x" + red + ",y,kind\n"
	for i := range 12 {
		rows += fmt.Sprintf("%sp%d,%d.5,%d.25,%s%c\n", red, i, i*7%5, i*5%7, red, 'a'+i%2)
	}
	d.write(table, rows)
	d.write(scores, "set,a"+red+",b\nw,1,2\nx"+red+",2,\ny,1,4\nz,2,5\n")
	for i, name := range []string{"Ann_One", "Ann_Two", "Bob_One", "Bob_Two"} {
		d.write(texts+"/"+red+name+".txt", strings.Repeat("the cat ", i+1)+"saw a dog of a king")
	}
	d.write(red+"letter.txt", "the king saw the cat and a dog of a cat")
	for _, call := range []struct {
		fails bool
		args  []string
	}{
		{false, []string{"compare", table, "--p", "1,2", "--k", "1", "--reduce", "forward:1", "--predict", table, "--html", red + ".html"}},
		{false, []string{"compare", table, "--p", "2", "--k", "1", "--predict", table, "--out", red + "out.csv", "--log-level", "info"}},
		{false, []string{"classify", table, "--splits", "2"}},
		{false, []string{"dim", table}},
		{false, []string{"reduce", table, "--dims", "1", "--out", red + "out.csv"}},
		{false, []string{"neighbors", table, "--format", "table"}},
		{false, []string{"rank", scores}},
		{false, []string{"attribute", texts, "--distance", "delta", "--unknown", red + "letter.txt"}},
		{false, []string{"report", "compare-confusion"}},
		{false, []string{"verify"}},
		{false, []string{"gc"}},
		{true, []string{"compare", table, "--label", "absent"}},
		{true, []string{"dim", red + "absent.csv"}},
		{true, []string{"html", red}},
	} {
		command := exec.Command("whichnorm", call.args...)
		command.Dir = d.dir
		output, err := command.CombinedOutput()
		if (err != nil) != call.fails || strings.ContainsAny(string(output), "\x1b\u009b") {
			t.Errorf("%q: %v: %q", call.args, err, output)
		}
	}
}
