package table

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"whichnorm/internal/sys/option"
)

func gzipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	w.Write([]byte(text))
	w.Close()
	return file.String()
}

// zipped makes an archive from pairs of a name and a content.
func zipped(pairs ...string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(pairs); i += 2 {
		w, _ := archive.Create(pairs[i])
		w.Write([]byte(pairs[i+1]))
	}
	archive.Close()
	return file.String()
}

func TestCompressedAndArchived(t *testing.T) {
	wantTable(t, gzipped("x;y\n1,5;2\n"), Options{}, "x=1.5|y=2")
	wantTable(t, zipped("data/a.csv", "x\n1\n", "__MACOSX/._a.csv", ""), Options{}, "x=1")
	two := zipped("a.csv", "x\n1\n", "b.npy", npyFile("<f4", "False", "(1,)", []float32{2}))
	wantError(t, two, Options{}, option.Sheet.Error()+` one of ["a.csv" "b.npy"]`)
	wantTable(t, two, Options{Sheet: "b.npy"}, "1=2")
}

func TestOverLimitInputTakesLittleMemory(t *testing.T) {
	var workbook bytes.Buffer
	archive := zip.NewWriter(&workbook)
	archive.Create("[Content_Types].xml")
	archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 4 << 30})
	archive.Close()
	for _, tt := range []struct{ name, file, want string }{
		{"workbook", workbook.String(), "past the limit"},
		{"workbook of repeated rows", zipped("[Content_Types].xml", "", "xl/worksheets/sheet1.xml", strings.Repeat("<row/>", 5<<20)), "past the limit"},
		{"short rows in gzip", strings.Repeat(gzipped(strings.Repeat("1\n", 1<<19)), 16), "past the limit"},
		{"npy", npyFile("<f8", "False", "(1000000000, 2)", []float64{1}), "past the limit"},
		{"npy within the limits", npyFile("<f8", "False", "(30000000,)", []float64{1}), "claims"},
		{"Parquet", parquetClaiming(t, 1e9), "past the limit"},
		{"Parquet within the limits", parquetClaiming(t, 3e7), "claims"},
		{"LIBSVM index", "1 2000000000:1\n", "past the limit"},
		{"LIBSVM cells", strings.Repeat("1 999999:1\n", 1000), "past the limit"},
	} {
		if used := allocatedBy(func() { wantError(t, tt.file, Options{}, tt.want) }); used > 100<<20 {
			t.Errorf("%s allocates %d bytes", tt.name, used)
		}
	}
}
