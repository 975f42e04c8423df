package load

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

// Every score follows from the features' bits and the classes.
func TestEmbeddingsAreTheSameFromEveryFormat(t *testing.T) {
	const rows, columns = 20, 32
	type record struct {
		Embedding []float32 `parquet:"embedding,list"`
		Label     int32     `parquet:"label"`
	}
	r := rand.New(rand.NewPCG(1, 1))
	var csv, npz, table bytes.Buffer
	var records []record
	var cells []float32
	var classes []int32
	for j := range columns {
		fmt.Fprintf(&csv, "e%d,", j)
	}
	csv.WriteString("label\n")
	for i := range int32(rows) {
		for range columns {
			cells = append(cells, float32(r.NormFloat64()))
			fmt.Fprint(&csv, cells[len(cells)-1], ",")
		}
		fmt.Fprintln(&csv, i%3)
		classes, records = append(classes, i%3), append(records, record{cells[i*columns:], i % 3})
	}
	npy := func(dtype string, width int) []byte {
		return fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-118s", fmt.Sprintf("{'descr': '%s', 'shape': (%d, %d)}", dtype, rows, width))
	}
	x, _ := binary.Append(npy("<f4", columns), binary.LittleEndian, cells)
	y, _ := binary.Append(npy("<i4", 1), binary.LittleEndian, classes)
	archive := zip.NewWriter(&npz)
	for name, array := range map[string][]byte{"X.npy": x, "y.npy": y} {
		member, _ := archive.Create(name)
		member.Write(array)
	}
	archive.Close()
	if err := parquet.Write(&table, records); err != nil {
		t.Fatal(err)
	}
	for format, file := range map[string]File{
		"CSV": {Bytes: task.Literal(csv.Bytes())}, "npy": {Bytes: task.Literal(x), LabelBytes: task.Literal(y)},
		"npz": {Bytes: task.Literal(npz.Bytes())}, "Parquet": {Bytes: task.Literal(table.Bytes())},
	} {
		result := tasktest.Run(t, Spec{File: file})
		if !slices.EqualFunc(tasktest.Output(t, result, Features).Data, cells, func(got float64, want float32) bool { return got == float64(want) }) {
			t.Errorf("%s gives other features", format)
		}
		if got := tasktest.Output(t, result, Labels)[0].ClassOf; !slices.Equal(got, classes) {
			t.Errorf("%s gives the classes %v", format, got)
		}
	}
}
