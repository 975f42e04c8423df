// Package limits states the largest input that whichnorm accepts. Readers check
// a claimed size against these before they allocate for it.
package limits

import "fmt"

const (
	Rows      = 100_000_000
	Columns   = 1_000_000
	Cells     = 2_000_000_000 // Rows times columns; a cell takes eight bytes.
	CellBytes = 1 << 20

	// SparseColumns is Columns where rows stay sparse. Cells then counts those other than 0.
	SparseColumns = 1 << 24

	// DownloadBytes bounds one downloaded file.
	DownloadBytes = 1 << 30

	// Compressed input may grow in memory to ExpansionFloor
	// bytes plus ExpansionRatio times its own size.
	ExpansionFloor = 128 << 20
	ExpansionRatio = 100

	// The same for a workbook's XML, which costs far more to parse and, since it
	// numbers every cell, compresses less.
	WorkbookFloor = 16 << 20
	WorkbookRatio = 50

	// The same for a table with every cell written out. It admits word counts with
	// one cell in a thousand filled.
	TableFloor = 256 << 20
	TableRatio = 1000
)

// CheckShape refuses a table with too many rows, columns or cells.
func CheckShape(rows, columns int) error {
	switch {
	case rows < 0 || rows > Rows:
		return fmt.Errorf("%d rows are past the limit of %d; use a sample of the rows", rows, Rows)
	case columns < 0 || columns > Columns:
		return fmt.Errorf("%d columns are past the limit of %d; use fewer columns", columns, Columns)
	case rows*columns > Cells:
		return fmt.Errorf("%d rows of %d columns are past the limit of %d cells; use fewer of either", rows, columns, Cells)
	}
	return nil
}

// CheckSparseShape is CheckShape for rows that stay sparse.
func CheckSparseShape(rows, columns int) error {
	if columns < 0 || columns > SparseColumns {
		return fmt.Errorf("%d columns are past the limit of %d for sparse rows; use fewer columns", columns, SparseColumns)
	}
	return CheckShape(rows, 0)
}

// CheckSparseFile refuses a shape that a sparse file of the given size only claims. Each row
// and column takes memory even if it is empty.
func CheckSparseFile(rows, columns, size int) error {
	const rowBytes, columnBytes = 1024, 128
	if err := CheckSparseShape(rows, columns); err != nil {
		return err
	}
	if rowBytes*rows+columnBytes*columns > Tabulated(size) {
		return fmt.Errorf("%d rows of %d columns are past the limit for a file of %d bytes, so nearly all are empty; leave those out", rows, columns, size)
	}
	return nil
}

// Expanded returns the most bytes that compact input of the given size may grow to.
func Expanded(size int) int { return ExpansionFloor + ExpansionRatio*size }

// These report input that grows past one of the three limits.
var (
	ErrExpansion = expansionError(ExpansionFloor, ExpansionRatio)
	ErrWorkbook  = expansionError(WorkbookFloor, WorkbookRatio)
	ErrTable     = expansionError(TableFloor, TableRatio)
)

func expansionError(floor, ratio int) error {
	return fmt.Errorf("it expands past the limit of %d MiB plus %d times its size; if that is its true content, save it as plain CSV", floor>>20, ratio)
}

// Tabulated returns the most bytes that the table from a file of the given size may take.
func Tabulated(size int) int { return TableFloor + TableRatio*size }

// CheckSparse refuses a table that a sparse or encoded file of the given size
// would fill far too much memory with.
func CheckSparse(rows, columns, size int) error {
	if err := CheckShape(rows, columns); err != nil {
		return err
	}
	if 8*rows*columns > Tabulated(size) {
		return fmt.Errorf("%d rows of %d columns take %d MiB with every cell written out, which is past the limit of %d MiB plus %d times the file's size; use fewer of either",
			rows, columns, rows*columns>>17, TableFloor>>20, TableRatio)
	}
	return nil
}
