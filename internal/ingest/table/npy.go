package table

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/x448/float16"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/parallel"
)

const npyMagic = "\x93NUMPY"

var errNPYHeader = errors.New("the .npy header is cut short or damaged; save the array again with numpy.save")

// An npyArray is what a .npy header says, and the bytes that follow it.
type npyArray struct {
	dtype         string // Byte order, kind and size, such as "<f8".
	rows, columns int
	fortranOrder  bool
	cells         []byte
}

// readNPY reads NumPy's format. A vector becomes one column.
func readNPY(data []byte, fileSize int, options Options) (*Table, error) {
	a, err := parseNPY(data)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckSparse(a.rows, a.columns, fileSize); err != nil {
		return nil, err
	}
	size, n := a.cellSize(), a.rows*a.columns
	switch {
	case size == 0:
		return nil, fmt.Errorf("the array has the type %.40q; save real numbers, as array.astype(float) gives, or one column of words, as array.astype(str) gives", a.dtype)
	case n*size != len(a.cells):
		return nil, fmt.Errorf("the header claims %d rows of %d columns in %d bytes, but %d follow; save the one array again with numpy.save",
			a.rows, a.columns, n*size, len(a.cells))
	case npyDecoder(a.dtype[1:]) == nil:
		return typedTable(nil, []typedColumn{{texts: a.words(size)}}, a.rows, options)
	}
	t, err := a.table(size, options.KeepNarrow && len(options.Missing) == 0)
	if err == nil {
		t.Bare = true
		t.markMissing(options.Missing)
	}
	return t, err
}

// cellSize is in bytes, and 0 for an array that cannot be read.
func (a npyArray) cellSize() int {
	if len(a.dtype) < 3 {
		return 0
	}
	switch size, _ := strconv.Atoi(a.dtype[2:]); {
	case npyDecoder(a.dtype[1:]) != nil:
		return size
	case a.columns != 1 || size < 0 || size > limits.CellBytes:
	case a.dtype[1] == 'S':
		return size
	case a.dtype[1] == 'U':
		return 4 * size
	}
	return 0
}

// words reads cells of bytes or of UTF-32, which zeros pad to one size.
func (a npyArray) words(size int) (words []string) {
	decoder := unicode.UTF8.NewDecoder()
	if a.dtype[1] == 'U' {
		order := utf32.LittleEndian
		if a.dtype[0] == '>' {
			order = utf32.BigEndian
		}
		decoder = utf32.UTF32(order, utf32.IgnoreBOM).NewDecoder()
	}
	for cell := range slices.Chunk(a.cells, size) {
		word, _ := decoder.Bytes(cell) // It replaces what it cannot decode.
		words = append(words, strings.TrimRight(string(word), "\x00"))
	}
	return words
}

func (a npyArray) table(size int, keepNarrow bool) (*Table, error) {
	// Cells that are not finite are rewritten, which the caller's bytes must not be.
	numbers, ctx := a.inPlace(size), context.Background()
	if numbers == nil || numbers.FirstNonFinite(ctx) >= 0 {
		return numericTable(nil, a.decode(size, npyDecoder(a.dtype[1:])))
	}
	if !keepNarrow {
		numbers = numbers.Wide(ctx)
	}
	numbers.Finite = numbers.Narrow()
	return &Table{Columns: namedColumns(nil, a.columns), Numbers: numbers}, nil
}

// inPlace returns a matrix over the file's own bytes, or nil if none can hold them as they lie.
func (a npyArray) inPlace(size int) *matrix.Dense {
	start, n := unsafe.Pointer(unsafe.SliceData(a.cells)), a.rows*a.columns
	switch {
	case a.fortranOrder || n == 0 || uintptr(start)%uintptr(size) != 0:
	case a.dtype == "<f8":
		return matrix.Borrow(a.rows, a.columns, unsafe.Slice((*float64)(start), n))
	case a.dtype == "<f4":
		return matrix.Borrow(a.rows, a.columns, unsafe.Slice((*float32)(start), n))
	case a.dtype == "|u1":
		return matrix.Borrow(a.rows, a.columns, a.cells)
	}
	return nil
}

func (a npyArray) decode(size int, decode func([]byte) float64) *matrix.Dense {
	rowStep, columnStep := a.columns*size, size
	if a.fortranOrder {
		rowStep, columnStep = size, a.rows*size
	}
	numbers := matrix.New(a.rows, a.columns)
	parallel.Ranges(context.Background(), a.rows, 1+cellsPerChunk/max(1, a.columns), func(from, to int) {
		swapped := make([]byte, size)
		for i := from; i < to; i++ {
			row := numbers.Row(i)
			for j := range row {
				cell := a.cells[i*rowStep+j*columnStep:]
				if a.dtype[0] == '>' {
					copy(swapped, cell)
					slices.Reverse(swapped)
					cell = swapped
				}
				row[j] = decode(cell)
			}
		}
	})
	return numbers
}

// parseNPY reads the header: a version, a length, and a Python dictionary such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }.
func parseNPY(data []byte) (npyArray, error) {
	if len(data) < 12 {
		return npyArray{}, errNPYHeader
	}
	start, length := 10, int(binary.LittleEndian.Uint16(data[8:]))
	if data[6] > 1 {
		start, length = 12, int(binary.LittleEndian.Uint32(data[8:]))
	}
	if start+length > len(data) {
		return npyArray{}, errNPYHeader
	}
	header := strings.ReplaceAll(strings.ReplaceAll(string(data[start:start+length]), " ", ""), `"`, "'")
	between := func(before, after string) string {
		_, rest, _ := strings.Cut(header, before)
		value, _, _ := strings.Cut(rest, after)
		return value
	}
	a := npyArray{dtype: between("'descr':'", "'"), fortranOrder: strings.Contains(header, "'fortran_order':True"), cells: data[start+length:]}
	if strings.Contains(header, "'descr':[") {
		return a, errors.New("the array has named fields; save a plain array of numbers, or CSV")
	}
	if a.dtype == "" || !strings.Contains(header, "'shape':(") {
		return a, errNPYHeader
	}
	var shape []int
	for size := range strings.FieldsFuncSeq(between("'shape':(", ")"), func(r rune) bool { return r == ',' }) {
		n, err := strconv.Atoi(strings.TrimSuffix(size, "L")) // Python 2 marks long integers.
		if err != nil {
			return a, errNPYHeader
		}
		shape = append(shape, n)
	}
	if len(shape) != 1 && len(shape) != 2 {
		return a, fmt.Errorf("the array has %d dimensions; save rows and columns, as array.reshape(len(array), -1) gives", len(shape))
	}
	a.rows, a.columns = shape[0], append(shape, 1)[1]
	return a, nil
}

// npyDecoder returns what reads one little-endian cell of a type, or nil.
func npyDecoder(kind string) func([]byte) float64 {
	order := binary.LittleEndian
	switch kind {
	case "f8":
		return func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }
	case "f4":
		return func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }
	case "f2":
		return func(b []byte) float64 { return float64(float16.Frombits(order.Uint16(b)).Float32()) }
	case "i8":
		return func(b []byte) float64 { return float64(int64(order.Uint64(b))) }
	case "i4":
		return func(b []byte) float64 { return float64(int32(order.Uint32(b))) }
	case "i2":
		return func(b []byte) float64 { return float64(int16(order.Uint16(b))) }
	case "i1":
		return func(b []byte) float64 { return float64(int8(b[0])) }
	case "u8":
		return func(b []byte) float64 { return float64(order.Uint64(b)) }
	case "u4":
		return func(b []byte) float64 { return float64(order.Uint32(b)) }
	case "u2":
		return func(b []byte) float64 { return float64(order.Uint16(b)) }
	case "u1", "b1":
		return func(b []byte) float64 { return float64(b[0]) }
	}
	return nil
}
