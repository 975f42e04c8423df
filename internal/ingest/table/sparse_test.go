package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/sys/packed"
)

const generalBanner = "%%MatrixMarket matrix coordinate real general\n"

func TestMatrixMarket(t *testing.T) {
	wantTable(t, generalBanner+"% note\r\n\r\n2 3 4\r\n2 3 1.5\r\n1 1 -2\r\n2 3 1\r\n1 2 nan\r\n", Options{}, "1=-2,0|2=,0|3=0,2.5")
	wantTable(t, "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", Options{}, "1=0,1|2=1,1")
	wantTable(t, "%%MatrixMarket matrix array integer general\n2 2\n1\n2\n3\n4\n", Options{}, "1=1,2|2=3,4")
	wantTable(t, "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n", Options{}, "1=1,2|2=2,3")
	wantTable(t, "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", Options{}, "1=0,1,2|2=-1,0,3|3=-2,-3,0")
	for text, want := range map[string]string{
		"2 2 1\n3 1 1\n":               `row 3: the indices in "3 1 1" are out of the range`,
		"2 2 1\n0 1 1\n":               "count from 1",
		"2 2 1\n1 1 1 1\n":             "one finite number",
		"2 2 2\n1 1 1\n":               "claims 2 entries, but 1 follow",
		"2 2 999999999999\n":           "cannot hold",
		"99999999 2 0\n":               "nearly all are empty",
		"2 9999999999 0\n":             "columns are past the limit",
		"2 2\n":                        "not the numbers of rows",
		"100000 100000 1\n1 1 1\n":     "keep rows sparse",
		"% nothing but this comment\n": "no rows",
	} {
		wantError(t, generalBanner+text, Options{}, want)
	}
	wantError(t, "%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n", Options{}, "not a matrix of real numbers")
}

// scipyFile is an archive as save_npz writes it. first and second are the two arrays of indices.
func scipyFile(format string, rows, columns int64, first, second []int32, values []float64) string {
	vector := func(n int) string { return fmt.Sprintf("(%d,)", n) }
	names := [2]string{"indptr", "indices"}
	if format == "coo" {
		names = [2]string{"row", "col"}
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, array := range map[string]string{
		"format": npyFile("|S3", "False", "()", []byte(format)), "shape": npyFile("<i8", "False", "(2,)", []int64{rows, columns}),
		"data":   npyFile("<f8", "False", vector(len(values)), values),
		names[0]: npyFile("<i4", "False", vector(len(first)), first), names[1]: npyFile("<i4", "False", vector(len(second)), second),
	} {
		member, _ := archive.Create(name + ".npy")
		fmt.Fprint(member, array)
	}
	archive.Close()
	return file.String()
}

func TestSciPy(t *testing.T) {
	const want = "1=1,0|2=0,0|3=2,3"
	wantTable(t, scipyFile("csr", 2, 3, []int32{0, 2, 4}, []int32{2, 0, 2, 2}, []float64{2, 1, 1, 2}), Options{}, want)
	wantTable(t, scipyFile("csc", 2, 3, []int32{0, 1, 1, 3}, []int32{0, 0, 1}, []float64{1, 2, 3}), Options{}, want)
	wantTable(t, scipyFile("coo", 2, 3, []int32{1, 0, 0}, []int32{2, 2, 0}, []float64{3, 2, 1}), Options{}, want)
	one := []float64{1}
	wantError(t, scipyFile("csr", 1, 3, []int32{0, 1}, []int32{3}, one), Options{}, "indices[0] is 3, which is out of the range")
	wantError(t, scipyFile("csr", 2, 3, []int32{0, 1}, []int32{0}, one), Options{}, "indptr has 2")
	wantError(t, scipyFile("coo", 2, 3, []int32{-1}, []int32{0}, one), Options{}, "out of the range")
	wantError(t, scipyFile("coo", 1<<40, 3, []int32{0}, []int32{0}, one), Options{}, "rows are past the limit")
	wantError(t, scipyFile("bsr", 1, 3, []int32{0, 1}, []int32{0}, one), Options{}, "tocsr")
}

func TestLargeSparseFilesStaySparseAndReadAsDenseOnesDo(t *testing.T) {
	const rows, columns = 600, 2000
	var market, libsvm, arff strings.Builder
	fmt.Fprint(&market, generalBanner, rows, " ", columns, " ", 2*rows, "\n")
	arff.WriteString("@relation words\n")
	for j := range columns {
		fmt.Fprintf(&arff, "@attribute w%d numeric\n", j)
	}
	arff.WriteString("@attribute class {a,b}\n@data\n")
	for i := range rows {
		count := []string{"?", "2.5", "1"}[min(i%50, 2)]
		fmt.Fprintf(&market, "%d %d %s\n%[1]d %[4]d 7\n", i+1, i%9+1, count, columns-i)
		fmt.Fprintf(&libsvm, "%d %d:%s %d:7\n", i%2, i%9+1, count, columns-i)
		fmt.Fprintf(&arff, "{%d %s, %d 7%s}\n", i%9, count, columns-1-i, []string{"", ", 2000 b", ", 2000 ?"}[i%3])
	}
	for _, text := range []string{market.String(), libsvm.String(), arff.String()} {
		dense, sparse := mustRead(t, text, Options{}), mustRead(t, text, Options{KeepSparse: true})
		if sparse.Numbers.Sparse == nil || len(sparse.Numbers.Data) > 3*rows {
			t.Fatalf("%.20q is not kept sparse", text)
		}
		last := len(dense.Columns) - 1
		if !slices.Equal(packed.Bytes(sparse.Numbers.WrittenOut().Data), packed.Bytes(dense.Numbers.Data)) || !reflect.DeepEqual(sparse.Columns, dense.Columns) ||
			sparse.Label != dense.Label || !reflect.DeepEqual(sparse.Texts(0, last), dense.Texts(0, last)) {
			t.Errorf("%.20q gives another table when it is kept sparse", text)
		}
	}
}

// checkSparseInput is checkAnyInput, and also reads the file with its rows kept sparse.
func checkSparseInput(t *testing.T, data []byte) {
	checkAnyInput(t, data, Options{})
	table, err := Read(data, Options{KeepSparse: true})
	if err != nil || table.Numbers.Sparse == nil {
		return
	}
	for i := range table.Rows() {
		columns, _ := table.Numbers.Listed(i)
		if !slices.IsSorted(columns) || len(columns) > 0 && (columns[0] < 0 || int(columns[len(columns)-1]) >= len(table.Columns)) {
			t.Fatalf("row %d lists the columns %v", i, columns)
		}
	}
}

func FuzzMatrixMarket(f *testing.F) {
	f.Add("coordinate real general\n%\n2 3 2\n1 1 1.5\n2 3 nan\n")
	f.Add("coordinate pattern symmetric\n20000 20000 1\n7 2\n")
	f.Add("array integer skew-symmetric\n2 2\n1\n")
	f.Fuzz(func(t *testing.T, text string) { checkSparseInput(t, []byte("%%MatrixMarket matrix "+text)) })
}

func FuzzSciPy(f *testing.F) {
	f.Add("csr", int64(2), int64(3), []byte{0, 1, 2}, []byte{2, 0}, 1.5)
	f.Add("csc", int64(3), int64(2), []byte{0, 0, 2}, []byte{1, 1}, 1e308)
	f.Add("coo", int64(20000), int64(20000), []byte{9, 3}, []byte{2, 0}, -1.0)
	f.Fuzz(func(t *testing.T, format string, rows, columns int64, first, second []byte, value float64) {
		signed := func(data []byte) (indices []int32) {
			for _, b := range data {
				indices = append(indices, int32(int8(b)))
			}
			return indices
		}
		checkSparseInput(t, []byte(scipyFile(format, rows, columns, signed(first), signed(second), slices.Repeat([]float64{value}, len(second)))))
	})
}
