package table

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestSeriesAreReadAsTheirCSVIs(t *testing.T) {
	want, err := Read([]byte("size,width,colour,day\n1,?,red,2020-01-02\n,2.5,NA,2020-01-03\n3,4,blue,\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := FromSeries([]Series{
		{Name: "size", Numbers: []float64{1, math.NaN(), 3}},
		{Name: "width", Texts: []string{"?", " 2.5", "4"}},
		{Name: "colour", Texts: []string{"red", "NA", "blue"}},
		{Name: "day", Texts: []string{"2020-01-02", "2020-01-03", ""}},
	}, 3)
	if err != nil {
		t.Fatal(err)
	}
	describe := func(t *Table) string { return fmt.Sprint(t.Columns, t.Numbers.Data, t.Texts(0, 1, 2, 3)) }
	if describe(got) != describe(want) {
		t.Errorf("got  %s\nwant %s", describe(got), describe(want))
	}
}

func TestDeclaredCategoriesStayWords(t *testing.T) {
	values := []string{"1", "NA", "2"}
	got, err := FromSeries([]Series{{Name: "code", Texts: values, Categories: true}}, 3)
	if err != nil || got.Columns[0].Kind != Text || !slices.Equal(got.Texts(0)[0], values) {
		t.Errorf("got %+v, %v", got, err)
	}
}
