package main

// #include "library.h"
import "C"

import (
	"unsafe"

	"whichnorm"
)

func borrow(m C.matrix) whichnorm.Matrix {
	switch m.cell_size {
	case 1:
		return whichnorm.NewMatrix(int(m.rows), int(m.columns), unsafe.Slice((*uint8)(m.cells), m.count))
	case 4:
		return borrowFloats[float32](m)
	}
	return borrowFloats[float64](m)
}

func borrowFloats[T float32 | float64](m C.matrix) whichnorm.Matrix {
	rows, columns, cells := int(m.rows), int(m.columns), unsafe.Slice((*T)(m.cells), m.count)
	if m.indptr == nil {
		return whichnorm.NewMatrix(rows, columns, cells)
	}
	return whichnorm.NewSparseMatrix(rows, columns, unsafe.Slice((*int64)(m.indptr), rows+1), unsafe.Slice((*int64)(m.indices), m.count), cells)
}

// About how many bytes are needed for each cell of a matrix, and for each neighbour found.
const cellBytes, neighborBytes = 12, 48

// whichnorm_index builds an index, which lives as long as the call's handle.
//
//export whichnorm_index
func whichnorm_index(handle C.uintptr_t, rows *C.matrix, metric *C.char) {
	m, name := *rows, whichnorm.Metric(C.GoString(metric))
	start(handle, func(c *call) (err error) {
		if err = c.reserve(int64(m.count) * cellBytes); err == nil {
			c.index, err = whichnorm.NewIndexContext(c.ctx, borrow(m), name)
		}
		return err
	})
}

// whichnorm_search fills two arrays with k places for each of count queries. If queries
// is null, they are the index's own rows, and each is left out of its list.
//
//export whichnorm_search
func whichnorm_search(handle, built C.uintptr_t, queries *C.matrix, count, k C.int64_t, distances *C.double, indices *C.intptr_t) {
	index, own := callOf(built).index, queries == nil
	var m C.matrix
	if !own {
		m = *queries
	}
	start(handle, func(c *call) error {
		err := c.reserve(int64(m.count)*cellBytes + int64(count*k)*neighborBytes)
		if err != nil {
			return err
		}
		var found whichnorm.Neighbors
		if own {
			found, err = index.SearchSelf(c.ctx, int(k))
		} else {
			found, err = index.Search(c.ctx, borrow(m), int(k))
		}
		copy(unsafe.Slice((*float64)(distances), count*k), found.Distances)
		copy(unsafe.Slice((*int)(unsafe.Pointer(indices)), count*k), found.Indices)
		return err
	})
}
