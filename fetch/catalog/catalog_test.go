package catalog

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/fetch"
	"whichnorm/internal/sys/sharedtest"
)

func find(t *testing.T, name string) fetch.Entry {
	t.Helper()
	e, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEntriesAreCredited(t *testing.T) {
	for _, name := range Names() {
		e := find(t, name)
		if slices.Contains([]string{e.Title, e.Creators, e.Licence, e.Origin}, "") {
			t.Errorf("%s lacks part of its credit: %+v", name, e.Credit)
		}
		if e.Verified() == (name == "gisette" || name == "miniboone") {
			t.Errorf("%s: Verified is %v", name, e.Verified())
		}
	}
	if _, err := Find("snoar"); err == nil || !strings.Contains(err.Error(), "sonar") {
		t.Errorf("a misspelt name gives %v", err)
	}
}

func TestEmbeddedSetsMatchTheirPins(t *testing.T) {
	for _, e := range Embedded() {
		if _, err := (fetch.Client{Mirror: t.TempDir()}).Get(t.Context(), e); err != nil {
			t.Error(err)
		}
	}
}

func TestEverySourceMatchesItsPin(t *testing.T) {
	client := fetch.Client{Mirror: sharedtest.Path(t, "mirror")}
	for _, e := range slices.DeleteFunc(Downloads(), func(e fetch.Entry) bool { return !e.Verified() }) {
		for _, source := range e.Sources {
			e.Sources = [][]string{source}
			if _, err := client.Get(t.Context(), e); err != nil {
				t.Error(err)
			}
		}
	}
}

// mirrorOf makes a mirror that holds the loose files of an entry's last source.
func mirrorOf(t *testing.T, e fetch.Entry, files map[string]string) fetch.Client {
	dir := t.TempDir()
	for _, url := range e.Sources[len(e.Sources)-1] {
		path := filepath.Join(dir, strings.TrimPrefix(url, "https://"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[filepath.Base(path)]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return fetch.Client{Mirror: dir}
}

func wantRefusal(t *testing.T, e fetch.Entry, files map[string]string, cause string) {
	t.Helper()
	if _, err := mirrorOf(t, e, files).Get(t.Context(), e); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got the error %v, want %q", err, cause)
	}
}

func TestGisetteRecipeOnMadeUpFiles(t *testing.T) {
	row := func(cell string) string { return strings.Repeat(cell+" ", 5000) + "\n" }
	files := map[string]string{
		"gisette_train.data": row("0") + row("999"), "gisette_train.labels": "1\n-1\n",
		"gisette_valid.data": row("7"), "gisette_valid.labels": "-1\n",
	}
	e := find(t, "gisette")
	wantRefusal(t, e, files, "SHA-256 of gisette_train.labels")
	e.Pin.FileSHA256 = map[string]string{"gisette_train.labels": fmt.Sprintf("%x", sha256.Sum256([]byte("1\n-1\n")))}
	e.Pin.Rows = 3
	wantRefusal(t, e, files, "positive class is [1]")
	e.Pin.Counts = []int{1}
	wantRefusal(t, e, files, "sum of each file's cells")
	e.Pin.Sums = []float64{999 * 5000, 7 * 5000}
	set, err := mirrorOf(t, e, files).Get(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	if label := set.Labels[0]; !slices.Equal(set.Features.Column(4999), []float64{0, 999, 7}) || !slices.Equal(label.ClassOf, []int32{1, 0, 0}) || label.Positive != 1 {
		t.Errorf("got the last column %v and the label %+v", set.Features.Column(4999), label)
	}
	files["gisette_valid.labels"] += "1\n"
	wantRefusal(t, e, files, "1 rows but 2 labels")
}

func TestMiniBooNERecipeOnMadeUpFiles(t *testing.T) {
	event := "  0.259413E+01  0.468803E+00  0.206916E+02  0.322648E+00" + strings.Repeat(" -0.100000E-01", 46) + "\n"
	rows := event + strings.Repeat(" -0.999000E+03", 50) + "\n" + event
	files := map[string]string{"MiniBooNE_PID.txt": " 1 2\n" + rows}
	e := find(t, "miniboone")
	wantRefusal(t, e, files, "rows is 3, where the catalog has 130064")
	e.Pin.Rows, e.Pin.Counts = 3, []int{1}
	wantRefusal(t, e, files, "one value throughout is 1")
	e.Pin.ConstantRows = 1
	set, err := mirrorOf(t, e, files).Get(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	if label := set.Labels[0]; set.Features.At(1, 49) != -999 || !slices.Equal(label.ClassOf, []int32{1, 0, 0}) || label.Classes[label.Positive] != "signal" {
		t.Errorf("got the row %v and the label %+v", set.Features.Row(1), label)
	}
	wantRefusal(t, e, map[string]string{"MiniBooNE_PID.txt": " 1 2\n" + strings.Replace(rows, "259413", "259414", 1)}, "start of row 1")
	wantRefusal(t, e, map[string]string{"MiniBooNE_PID.txt": " 1000000000 2\n" + rows}, "line 1")
}
