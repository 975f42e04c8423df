package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/ingest/unpack"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
)

// isSciPy knows the archive that scipy.sparse.save_npz writes by the names of its files.
func isSciPy(names []string) bool {
	return slices.Contains(names, "format.npy") && slices.Contains(names, "shape.npy") && slices.Contains(names, "data.npy")
}

// A scipyArchive holds the arrays of a sparse matrix. After the first fault every array is empty.
type scipyArchive struct {
	members map[string][]byte
	err     error
}

func readSciPy(data []byte, names []string, options Options) (*Table, error) {
	members, err := unpack.Zip(data, names)
	if err != nil {
		return nil, err
	}
	numbers, err := (&scipyArchive{members: members}).matrix(len(data))
	if err != nil {
		return nil, err
	}
	t, err := sparseTable(nil, numbers, len(data), options)
	if err == nil {
		t.Bare = true
	}
	return t, err
}

func (a *scipyArchive) matrix(fileSize int) (*matrix.Dense, error) {
	shape := a.indices("shape")
	if a.err != nil {
		return nil, a.err
	} else if len(shape) != 2 {
		return nil, fmt.Errorf("the sparse array has %d dimensions; save rows and columns", len(shape))
	}
	rows, columns := shape[0], shape[1]
	if err := limits.CheckSparseFile(rows, columns, fileSize); err != nil {
		return nil, err
	}
	// The format's name is the only cell of its array, as bytes or in UTF-32.
	switch format := bytes.ReplaceAll(a.members["format.npy"], []byte{0}, nil); string(format[max(len(format), 3)-3:]) {
	case "csr":
		return a.compressed(rows, columns)
	case "csc":
		transposed, err := a.compressed(columns, rows)
		if err != nil {
			return nil, err
		}
		return transposed.Transposed(), nil
	case "coo":
		return a.coordinates(rows, columns)
	}
	return nil, errors.New("the sparse matrix is not in the format csr, csc or coo; save matrix.tocsr()")
}

func (a *scipyArchive) compressed(rows, columns int) (*matrix.Dense, error) {
	indptr, indices, values := a.indices("indptr"), a.indices("indices"), a.numbers("data")
	if a.err != nil {
		return nil, a.err
	}
	return matrix.FromCSR(rows, columns, indptr, indices, values)
}

func (a *scipyArchive) coordinates(rows, columns int) (*matrix.Dense, error) {
	rowOf, columnOf, values := a.indices("row"), a.indices("col"), a.numbers("data")
	if a.err != nil {
		return nil, a.err
	} else if len(rowOf) != len(values) || len(columnOf) != len(values) {
		return nil, fmt.Errorf("row, col and data have %d, %d and %d numbers, but must have as many", len(rowOf), len(columnOf), len(values))
	}
	cells := make([]matrix.Cell, len(values))
	for at, value := range values {
		if i, j := rowOf[at], columnOf[at]; i < 0 || i >= rows || j < 0 || j >= columns {
			return nil, fmt.Errorf("row[%d] and col[%[1]d] are %d and %d, which is out of the range of %d rows and %d columns", at, i, j, rows, columns)
		}
		cells[at] = matrix.Cell{Row: int32(rowOf[at]), Column: int32(columnOf[at]), Value: value}
	}
	return matrix.FromCells(rows, columns, cells), nil
}

// numbers returns the cells of the named array.
func (a *scipyArchive) numbers(name string) []float64 {
	if a.err != nil {
		return nil
	}
	data, found := a.members[name+".npy"]
	if !found {
		a.err = fmt.Errorf("the sparse matrix lacks its array %s; save it again with scipy.sparse.save_npz", name)
		return nil
	}
	array, err := parseNPY(data)
	if err != nil {
		a.err = fmt.Errorf("array %s: %w", name, err)
		return nil
	}
	size := array.cellSize()
	if size == 0 || npyDecoder(array.dtype[1:]) == nil || array.columns != 1 || array.rows != len(array.cells)/size {
		a.err = fmt.Errorf("array %s is not the list of real numbers that its header claims; save matrix.tocsr().astype(float)", name)
		return nil
	}
	return array.decode(size, npyDecoder(array.dtype[1:])).Data
}

// indices is numbers for an array of whole numbers.
func (a *scipyArchive) indices(name string) []int {
	numbers := a.numbers(name)
	indices := make([]int, len(numbers))
	for i, number := range numbers {
		if indices[i] = int(number); number != math.Trunc(number) || math.Abs(number) > 1<<62 {
			a.err = fmt.Errorf("%s[%d] is %v, which is no index", name, i, number)
			return nil
		}
	}
	return indices
}
