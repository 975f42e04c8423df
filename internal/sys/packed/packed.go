// Package packed turns slices of numbers into bytes and back at the speed of a
// copy. Matrices and neighbour lists are too large for a general encoder.
//
// A slice is stored as its length in eight bytes, then its memory. Every
// supported processor is little-endian, so the bytes are the same everywhere.
package packed

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// Number is an element type with a fixed size.
type Number interface {
	~uint8 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// ErrTruncated reports bytes that end before the slice that they announce.
var ErrTruncated = errors.New("packed: the data ends early")

// Make is make for slices that may be large. It asks for huge pages, which Go does
// not; first touching a large slice is otherwise slower than filling it.
func Make[T Number](n int) []T {
	var element T
	size := n * int(unsafe.Sizeof(element))
	if size < 2*hugePage {
		return make([]T, n)
	}
	BeforeLarge(int64(size))
	values := make([]T, n)
	preferHugePages(Bytes(values))
	return values
}

// BeforeLarge hears the size of each large slice before it is made. Go cannot recover
// from running out of memory, so this is where a program may stop in good order.
var BeforeLarge = func(bytes int64) {}

const hugePage = 2 << 20

// Bytes returns the memory of values, without copying it.
func Bytes[T Number](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}

func Append[T Number](data []byte, values []T) []byte {
	return append(binary.LittleEndian.AppendUint64(data, uint64(len(values))), Bytes(values)...)
}

// A Reader takes slices from the front of its bytes. After the first failure
// every read gives an empty slice, so callers check Err once, at the end.
type Reader struct {
	Data []byte
	Err  error
}

// Read returns a copy of the next slice of r.
func Read[T Number](r *Reader) []T {
	var element T
	if r.Err != nil || len(r.Data) < 8 || binary.LittleEndian.Uint64(r.Data) > uint64(len(r.Data)-8)/uint64(unsafe.Sizeof(element)) {
		r.Err = ErrTruncated
		return nil
	}
	values := Make[T](int(binary.LittleEndian.Uint64(r.Data)))
	r.Data = r.Data[8+copy(Bytes(values), r.Data[8:]):]
	return values
}
