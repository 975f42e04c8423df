package table

import (
	"math"
	"strings"
	"testing"
)

var (
	arrayX     = npyFile("<f4", "False", "(2, 2)", []float32{1, 2, 3, 4})
	arrayY     = npyFile("<i8", "False", "(2,)", []int64{7, 8})
	arrayWords = npyFile("<U2", "False", "(2,)", []rune("é\x00ab"))
)

func TestNPYOfWords(t *testing.T) {
	wantTable(t, arrayWords, Options{}, "1='é','ab'")
	wantTable(t, npyFile(">U1", "False", "(2, 1)", []rune("ж\x00")), Options{}, "1='ж',")
	wantTable(t, npyFile("|S2", "False", "(2,)", []byte("a\x00bc")), Options{}, "1='a','bc'")
	wantError(t, npyFile("|O", "False", "(2,)", []byte("pickle")), Options{}, "astype(str)")
	wantError(t, npyFile("<U4611686018427387904", "False", "(2,)", []byte{}), Options{}, "astype(str)")
}

func TestNPZ(t *testing.T) {
	for file, want := range map[string]string{
		zipped("y.npy", arrayY, "X.npy", arrayX):                                  "y=7,8",
		zipped("arr_0.npy", arrayX, "arr_1.npy", arrayY):                          "arr_1=7,8",
		zipped("ids.npy", "", "embeddings.npy", arrayX, "labels.npy", arrayWords): "labels='é','ab'",
	} {
		wantTable(t, file, Options{}, "1=1,3|2=2,4|"+want)
		if label := mustRead(t, file, Options{}).Label; label != 3 {
			t.Errorf("beside %s the label is column %d", want, label)
		}
	}
	split := zipped("x_train.npy", "", "y_train.npy", "", "x_test.npy", arrayX, "y_test.npy", arrayY)
	wantError(t, split, Options{}, "holds 4 files")
	wantTable(t, split, Options{Sheet: "x_test"}, "1=1,3|2=2,4|y_test=7,8")
	wantTable(t, split, Options{Sheet: "x_test.npy"}, "1=1,3|2=2,4")
	wantError(t, zipped("X.npy", arrayX, "y.npy", arrayX), Options{}, "array y: the labels have 2 columns")
	wantError(t, zipped("X.npy", arrayX, "y.npy", npyFile("|u1", "False", "(3,)", []byte{1, 2, 3})), Options{}, "array y: there are 3 labels, but the table has 2 rows")
	wantError(t, zipped("X.npy", npyFile("<f4", "False", "(90000000, 768)", []byte{}), "y.npy", arrayY), Options{}, "array X: 90000000 rows of 768 columns are past the limit")
}

func TestLabelsFromAnotherFile(t *testing.T) {
	const features = ",a\nr,1.5\ns,2.5\nt,3.5\n"
	for _, c := range []struct{ table, labels, want string }{
		{features, "1\n0\n1\n", "a=1.5,2.5,3.5|y=1,0,1|"},
		{features, "0\n1\n0\n1\n", "|y=1,0,1|"},
		{features, "cat\ndog\ncat\n", "|y='cat','dog','cat'|"},
		{features, "big cat\nbig dog\nbig cat\n", "|y='big cat','big dog','big cat'|"},
		{features, "kind\ncat\n\ndog\n", "|kind='cat',,'dog'|"},
		{features, "kind\ncat\n\ndog\ncat\n", "|kind='cat','dog','cat'|"},
		{features, ",kind\nr,cat\ns,dog\nt,cat\n", "|kind='cat','dog','cat'|"},
		{features, ",kind\ns,cat\nr,dog\nt,cat\n", "in another order"},
		{features, "kind\ncat\ndog\n", `2 labels below the header "kind", but the table has 3 rows`},
		{features, "1\n1\n0\n1\n", "4 labels, but the table has 3 rows"},
		{"1 1:5\n-1 1:6\n", arrayY, "f1=5,6|y=7,8"},
	} {
		table, got := mustRead(t, c.table, Options{}), ""
		if err := table.ReadLabels([]byte(c.labels), Options{}); err != nil {
			got = err.Error()
		} else if got = show(table); table.Label != 2 || len(table.Columns) != 2 {
			t.Errorf("%q: the label is column %d of %s", c.labels, table.Label, got)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.labels, got, c.want)
		}
	}
}

type listRow struct {
	V    []float32 `parquet:"v,list"`
	Kind string    `parquet:"kind"`
}

func TestParquetLists(t *testing.T) {
	file := func(second ...float32) string {
		return parquetFile(t, []listRow{{[]float32{1, 2}, "a"}, {second, "b"}})
	}
	wantTable(t, file(3, float32(math.NaN())), Options{}, "v[0]=1,3|v[1]=2,|kind='a','b'")
	wantError(t, file(3, 4, 5), Options{}, "column 1 (v): the list in row 2 has length 3, but that in row 1 has length 2")
	wantError(t, file(), Options{}, "row 2 has length 0")
	wantTable(t, parquetFile(t, []struct{ V []int32 }{{[]int32{1, 2}}}), Options{}, "V[0]=1|V[1]=2")
	wantError(t, parquetFile(t, []struct{ V []string }{{[]string{"a"}}}), Options{}, "column 1 (V) holds records, or lists of other")
	wantError(t, parquetFile(t, []struct{ V []bool }{{make([]bool, 1_000_001)}}), Options{}, "column 1 (V): 1000001 columns are past the limit")
}

func FuzzNPZ(f *testing.F) {
	f.Add(arrayX, arrayY)
	f.Add(arrayX, arrayWords)
	f.Fuzz(func(t *testing.T, x, y string) { checkAnyInput(t, []byte(zipped("X.npy", x, "y.npy", y)), Options{}) })
}

func FuzzParquetLists(f *testing.F) {
	f.Add([]byte(parquetFile(f, []listRow{{[]float32{1, 2}, "a"}, {[]float32{3, 4}, "b"}})))
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, data, Options{}) })
}
