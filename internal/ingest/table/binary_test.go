package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"
	"time"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func npyFile(dtype, fortranOrder, shape string, cells any) string {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", dtype, fortranOrder, shape))
	order := binary.ByteOrder(binary.LittleEndian)
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	file, _ := binary.Append([]byte(npyMagic+"\x01\x00\x76\x00"+header), order, cells)
	return string(file)
}

func TestNPY(t *testing.T) {
	for kind, cells := range map[string]any{
		"f8": []float64{1, 0, -3, 4}, "f4": []float32{1, 0, -3, 4}, "f2": []uint16{0x3c00, 0, 0xc200, 0x4400},
		"i8": []int64{1, 0, -3, 4}, "i4": []int32{1, 0, -3, 4}, "i2": []int16{1, 0, -3, 4}, "i1": []int8{1, 0, -3, 4},
	} {
		for _, order := range []string{"<", ">"} {
			wantTable(t, npyFile(order+kind, "False", "(2, 2)", cells), Options{}, "1=1,-3|2=0,4")
			wantTable(t, npyFile(order+kind, "True", "(2, 2)", cells), Options{}, "1=1,0|2=-3,4")
			wantTable(t, npyFile(order+kind, "False", "(4,)", cells), Options{}, "1=1,0,-3,4")
		}
	}
	wantTable(t, npyFile("|u1", "False", "(1,)", []uint8{255}), Options{}, "1=255")
	wantTable(t, npyFile("<u2", "False", "(1,)", []uint16{65535}), Options{}, "1=65535")
	wantTable(t, npyFile(">u4", "False", "(1,)", []uint32{1 << 31}), Options{}, "1=2147483648")
	wantTable(t, npyFile("<u8", "False", "(1,)", []uint64{1 << 63}), Options{}, "1=9.223372036854776e+18")
	wantTable(t, npyFile("|b1", "False", "(2,)", []bool{true, false}), Options{}, "1=1,0")
	wantError(t, npyFile("<c16", "False", "(1,)", []float64{1, 2}), Options{}, "astype(float)")
	wantError(t, npyFile("<f8", "False", "(1, 1, 1)", []float64{1}), Options{}, "3 dimensions")
	wantError(t, npyFile("<f8", "False", "(3, 1)", []float64{1}), Options{}, "claims 3 rows")
	wantError(t, npyFile("<f8", "False", "(0, 4)", []float64{}), Options{}, "no rows")
}

func TestNPYIsUsedInPlaceAndNeverChanged(t *testing.T) {
	data := []byte(npyFile("<f8", "False", "(2, 1)", []float64{1, 2}))
	if table, _ := Read(data, Options{}); unsafe.Pointer(&table.Numbers.Data[0]) != unsafe.Pointer(&data[128]) {
		t.Error("the cells were copied")
	}
	for at := range 5 {
		cells := make([]float64, 5)
		cells[at] = math.Inf(1)
		file := npyFile("<f8", "False", "(5,)", cells)
		data = []byte(file)
		if table, _ := Read(data, Options{}); table.Columns[0].Stray != (Cell{at, "+Inf"}) || string(data) != file {
			t.Errorf("an infinite cell %d gives %+v", at, table.Columns)
		}
	}
}

func FuzzNPY(f *testing.F) {
	f.Add([]byte(npyFile("<f8", "False", "(2, 1)", []float64{1, math.NaN()}))[len(npyMagic):])
	f.Add([]byte(npyFile(">i2", "True", "(2L, 2L)", []int16{1, 2, 3, 4}))[len(npyMagic):])
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, append([]byte(npyMagic), data...), Options{}) })
}

type parquetRow struct {
	X     *float64  `parquet:"x"`
	ID    int64     `parquet:"id"`
	Count uint32    `parquet:"count"`
	Price int32     `parquet:"price,decimal(2:9)"`
	OK    bool      `parquet:"ok"`
	Kind  string    `parquet:"kind,dict"`
	At    time.Time `parquet:"at,timestamp(millisecond)"`
	Index string    `parquet:"__index_level_0__"`
}

func parquetFile[T any](t testing.TB, rows []T, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func parquetRows() []parquetRow {
	return []parquetRow{
		{new(1.5), 7, 1 << 31, -123, true, "a", time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC), "r"},
		{nil, 1<<62 + 1, 2, 10, false, "b", time.Date(2024, 1, 31, 8, 30, 0, 0, time.UTC), "s"},
	}
}

func TestParquet(t *testing.T) {
	for i, codec := range []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw} {
		file := parquetFile(t, parquetRows(), parquet.Compression(codec), parquet.MaxRowsPerRowGroup(int64(1+i%2)), parquet.DataPageVersion(1+i/3))
		wantTable(t, file, Options{},
			"x=1.5,|id=7,4.611686018427388e+18|count=2147483648,2|price=-1.23,0.1|ok=1,0|kind='a','b'|at='2024-01-31','2024-01-31 08:30:00'|rows r,s")
		if got := fmt.Sprint(mustRead(t, file, Options{}).Texts(1, 4)); got != "[[7 4611686018427387905] [true false]]" {
			t.Errorf("got the texts %s", got)
		}
		wantError(t, file[:len(file)/2], Options{}, "cut short")
	}
	wantTable(t, "PAR1,PAR2\n1,2\n", Options{}, "PAR1=1|PAR2=2")
}

// parquetClaiming returns a file of two rows whose footer claims another number.
func parquetClaiming(t *testing.T, rows int64) string {
	file := []byte(parquetFile(t, []struct{ X float64 }{{1}, {2}}))
	start := len(file) - 8 - int(binary.LittleEndian.Uint32(file[len(file)-8:]))
	var metadata format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), file[start:len(file)-8], &metadata); err != nil {
		t.Fatal(err)
	}
	metadata.NumRows, metadata.RowGroups[0].NumRows, metadata.RowGroups[0].Columns[0].MetaData.NumValues = rows, rows, rows
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		t.Fatal(err)
	}
	return string(file[:start]) + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + parquetMagic
}

func FuzzParquet(f *testing.F) {
	f.Add([]byte(parquetFile(f, parquetRows())))
	f.Add([]byte(parquetFile(f, parquetRows(), parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1))))
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyInput(t, data, Options{}) })
}

func BenchmarkNPY(b *testing.B) {
	data := []byte(npyFile("<f8", "False", "(20000, 50)", make([]float64, 20_000*50)))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := Read(data, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
