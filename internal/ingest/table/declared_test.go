package table

import (
	"bytes"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func wantIndex(t *testing.T, data string, want ...string) {
	t.Helper()
	var got []string
	for _, column := range mustRead(t, data, Options{}).Columns {
		if column.Index {
			got = append(got, column.Name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%.80q has the index %q, want %q", data, got, want)
	}
}

func TestIndexesOfPandas(t *testing.T) {
	wantIndex(t, "kind,,x\nu,6,0.5\nu,7,1.5\nv,9,1\n", "2")
	wantIndex(t, ",,x\nu,0,0.5\nu,1,1.5\nv,0,1\n", "1", "2")
	wantIndex(t, ",x\n2024-01-01,0.5\n2024-01-02,1.5\n", "1")
	wantIndex(t, "x,,y\n0.5,6,1\n1.5,7,2\n")
	wantIndex(t, ",x\nu,0.5\nu,1.5\nv,1\n")

	type row struct {
		X     float64
		Site  string
		Visit int64
		Clock int32 `parquet:",time(millisecond)"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{0.5, "a", 1, 60_000}, {1.5, "a", 2, 61_500}}, parquet.KeyValueMetadata("pandas", `{"index_columns": ["Site", "Visit"]}`)); err != nil {
		t.Fatal(err)
	}
	wantIndex(t, file.String(), "Site", "Visit")
	wantTable(t, file.String(), Options{Missing: []string{"0.5"}}, "X=,1.5|Site='a','a'|Visit=1,2|Clock='00:01:00','00:01:01.5'")
}

func TestOrangeHeader(t *testing.T) {
	const data = "x\tcode\tkind\tnote\ncontinuous\td\tu v\tstring\n\t\tclass\tmeta\n0.5\t1\tu\thi\n2\t2\tv\tho\n"
	wantTable(t, data, Options{}, "x=0.5,2|code='1','2'|kind='u','v'|note='hi','ho'")
	wantIndex(t, data, "note")
	if label := mustRead(t, data, Options{}).Label; label != 3 {
		t.Errorf("the label is column %d, want 3", label)
	}
	wantTable(t, "x\ty\nc\tc\n\t\n1\t2\n3\t4\n", Options{KeepEmptyRows: true}, "x=1,3|y=2,4")
	wantTable(t, "cap\tstem\nc\ts\nw\tm\nc\tm\n", Options{}, "cap='c','w','c'|stem='s','m','m'")
}

func TestEncodings(t *testing.T) {
	wantTable(t, "x,kind\n1,caf\xe9\n2,caf\xe8 \x80\n", Options{}, "x=1,2|kind='café','cafè €'")
	wantTable(t, "x,kind\n1,\xe4\xe0\n", Options{Encoding: "windows-1251"}, "x=1|kind='да'")
}

func TestOwnWordsForMissing(t *testing.T) {
	const data = "x,y,region\n.,-99.0,NA\n1,,EU\n2,3,.\n"
	options := Options{Missing: []string{".", "-99"}}
	wantTable(t, data, options, "x=,1,2|y=,,3|region='NA','EU',")
	if c := mustRead(t, data, options).Columns; c[0].Kind != Numeric || c[0].Missing != 1 || c[1].Missing != 2 || c[2].Missing != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestEmptyRowsKeepTheirPlaces(t *testing.T) {
	keep := Options{KeepEmptyRows: true}
	wantTable(t, ",\nx,y\n,\n1,2\n\n,\n3,4\n,\n", keep, "x=,1,,3|y=,2,,4")
	wantTable(t, "x\n1\n\n3\n\n", keep, "x=1,,3")
}
