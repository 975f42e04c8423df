package load

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/packed"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

func arrayOf(dtype string, rows, columns int, cells []byte) []byte {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d), }", dtype, rows, columns))
	return slices.Concat(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), []byte(header), cells)
}

func TestANarrowArrayIsReadAsItsFloat64CopyIs(t *testing.T) {
	const rows, columns = 60, 4
	r := rand.New(rand.NewPCG(1, 2))
	floats, bytes := make([]float32, rows*columns), make([]byte, rows*columns)
	for i := range floats {
		floats[i], bytes[i] = r.Float32(), byte(r.IntN(50))
	}
	with := func(cell float32) []byte {
		return arrayOf("<f4", rows, columns, packed.Bytes(append([]float32{cell}, floats[1:]...)))
	}
	for name, c := range map[string]struct {
		file          []byte
		missing, drop []string
	}{
		"floats":           {file: with(0.5)},
		"bytes":            {file: arrayOf("|u1", rows, columns, bytes)},
		"a square":         {file: arrayOf("|u1", columns, columns, bytes[:columns*columns])},
		"a missing cell":   {file: with(float32(math.NaN()))},
		"a far code":       {file: with(-9999)},
		"a listed code":    {file: with(7), missing: []string{"7"}},
		"a dropped column": {file: with(0.5), drop: []string{"2"}},
	} {
		var features [][]float64
		for _, narrow := range []bool{false, true} {
			file := File{Bytes: task.Literal(c.file), Layout: table.Options{KeepNarrow: narrow, Missing: c.missing}}
			first := tasktest.Run(t, Spec{file, intake.Options{Need: intake.LabelOptional, Drop: c.drop}})
			like := tasktest.Run(t, Like{file, Encoding.Of(first), Unfilled.Of(first)})
			features = append(features, slices.Concat(tasktest.Output(t, first, Features).Wide(t.Context()).Data, tasktest.Output(t, like, Features).Wide(t.Context()).Data))
		}
		if len(features[0]) == 0 || !slices.Equal(features[0], features[1]) {
			t.Errorf("%s: read narrow, the features are %v, want %v", name, features[1], features[0])
		}
	}
	if read, err := table.Read(with(0.5), table.Options{KeepNarrow: true}); err != nil || !read.Numbers.Narrow() {
		t.Errorf("an array of float32 was copied, or not read: %v", err)
	}
}
