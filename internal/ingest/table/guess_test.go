package table

import (
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

func TestLastRowIsDroppedOnlyIfItIsASummary(t *testing.T) {
	const body = "name,x,y\na,1.5,30\nb,2.5,40\nc,3.25,20\nd,4,50\n"
	for footer, dropped := range map[string]bool{
		"Mean,2.81,35":             true,
		"Mean,2.8,35\nSD,1.1,12.9": true,
		"Average,2.8,35\nWins,1,3": true,
		"Total,9,9\nMean,2.8,35":   true,
		"Totaal,11.25,140":         true,
		",11.25,140":               true,
		"Mean,,":                   true,
		"SD,3.5,45":                false,
		"average,2.25,25":          false,
		"e,11.25,30":               false,
	} {
		if table := mustRead(t, body+footer+"\n", Options{}); (table.Rows() == 4) != dropped || table.Rows() > 5 {
			t.Errorf("%q gives %s", footer, show(table))
		}
	}
	wantTable(t, "x,y,k\n1,4,a\n2,4,b\n2,4,a\n5,12,Total\n", Options{}, "x=1,2,2|y=4,4,4|k='a','b','a'")
	wantTable(t, "k,x\na,1%\nb,2%\nMean,1.5%\n", Options{}, "k='a','b'|x=1,2")
	wantTable(t, "k,x\na,1%\nb,2%\nSD,7%\n", Options{}, "k='a','b','SD'|x=1,2,7")
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"x;y\n1,5 €;1\n1.200,25 €;2\n":     "x=1.5,1200.25|y=1,2",
		"x,y\n\"$1,200\",1\n$30,2\n":       "x=1200,30|y=1,2",
		"x,y\n($1.5),1\n-$2,2\n$3,3\n":     "x=-1.5,-2,3|y=1,2,3",
		"x,y\n0,1\n0,2\n5%,3\n":            "x=0,0,5|y=1,2,3",
		"x,y\n23.4 kmpl,1\n17 kmpl,2\n":    "x=23.4,17|y=1,2",
		"x;y\n1.6 TDI;1,5\n2.0 TSI;2\n":    "x='1.6 TDI','2.0 TSI'|y=1.5,2",
		"x,y\n1A,1\n2A,2\n":                "x='1A','2A'|y=1,2",
		"x,y\n1 star,1\n2 stars,2\n":       "x='1 star','2 stars'|y=1,2",
		"x\ty\n1.200\t1\n850\t2\n2.5\t3\n": "x=1.2,850,2.5|y=1,2,3",
	} {
		wantTable(t, text, Options{}, want)
	}
	for _, text := range []string{"x;y\n1.200 €;1\n850 €;2\n", "x\ty\n1.200\t1\n850\t2\n2.475\t3\n900\t4\n3.000\t5\n"} {
		wantError(t, text, Options{}, "may have decimals or thousands")
	}
	text := "x,y\n300 g,0\n"
	for i := range 20 {
		text += fmt.Sprintf("%d kg,0\n", i)
	}
	if column := mustRead(t, text, Options{}).Columns[0]; column.Kind != MostlyNumeric || column.Stray != (Cell{0, "300 g"}) {
		t.Errorf("mixed units give %+v", column)
	}
}

func TestHeadersThatLookLikeData(t *testing.T) {
	for _, text := range []string{
		"town,job,smoker\n" + strings.Repeat("a,c,smoker\nb,d,never\n", 6),
		"0,1,2,3\n" + strings.Repeat("3,0,2,2\n1,1,4,0\n", 6),
	} {
		if table := mustRead(t, text, Options{}); !table.HasHeader || table.Rows() != 12 {
			t.Errorf("%q gives %s", text, show(table))
		}
	}
}

func TestCompressedArrayIsBare(t *testing.T) {
	for _, file := range []string{npyFile("<f8", "False", "(2,)", []float64{1, 2}), npyFile("<i4", "False", "(2,)", []int32{1, 2})} {
		var packed strings.Builder
		writer := gzip.NewWriter(&packed)
		if _, err := writer.Write([]byte(file)); err != nil || writer.Close() != nil {
			t.Fatal("the array cannot be compressed")
		}
		if !mustRead(t, packed.String(), Options{}).Bare {
			t.Errorf("%.40q is not bare", file)
		}
	}
}
