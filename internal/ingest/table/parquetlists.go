package table

import (
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go"
)

// parquetLeaf returns the column that holds a field's values, which is the field itself
// unless that is a list. It is nil for records, and for lists of anything but numbers.
func parquetLeaf(field *parquet.Column) *parquet.Column {
	leaf := field
	for len(leaf.Columns()) == 1 {
		leaf = leaf.Columns()[0]
	}
	if !leaf.Leaf() {
		return nil
	}
	if number, _ := parquetReaders(leaf.Type()); leaf == field && !leaf.Repeated() || leaf.MaxRepetitionLevel() == 1 && number != nil {
		return leaf
	}
	return nil
}

// parquetList reads lists of one length, which hold so many values in all, as a column for
// each place in them.
func parquetList(leaf *parquet.Column, rows, values int) (columns []typedColumn, err error) {
	defer recoverParquet(&err)
	number, _ := parquetReaders(leaf.Type())
	numbers, starts := make([]float64, 0, values), make([]int, 0, rows+1)
	err = eachParquetValue(leaf, func(v parquet.Value) {
		if v.RepetitionLevel() == 0 {
			starts = append(starts, len(numbers))
		}
		if v.IsNull() {
			numbers = append(numbers, math.NaN())
		} else {
			numbers = append(numbers, number(v))
		}
	})
	if err == nil && (len(starts) != rows || len(numbers) != values || starts[0] != 0) {
		err = fmt.Errorf("a column has %d of %d lists", len(starts), rows)
	}
	if err != nil {
		return nil, damagedParquet(err)
	}
	starts = append(starts, values)
	length := func(row int) int {
		if n := starts[row+1] - starts[row]; n > 1 || !math.IsNaN(numbers[starts[row]]) {
			return n
		}
		return 0 // An empty or absent list is stored as one null.
	}
	width := starts[1]
	for row := range rows {
		if starts[row+1]-starts[row] != width {
			return nil, fmt.Errorf("the list in row %d has length %d, but that in row 1 has length %d; save lists of one length, or leave the column out of the file", row+1, length(row), length(0))
		}
	}
	for at := range width {
		columns = append(columns, typedColumn{numbers: numbers[at:], skip: width - 1})
	}
	return columns, nil
}
