package main

// #include "library.h"
import "C"

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unsafe"

	"whichnorm"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// A request is the JSON that comes with a data frame's cells.
type request struct {
	Columns []column
	Bare    bool // The frame is a plain array.
	Sparse  int  // How many of the first columns are those of a sparse matrix.
	Choices intake.Options
	Options whichnorm.CompareOptions
	// MayBeTarget makes the label a number to predict if it looks like a measurement.
	MayBeTarget bool
}

// A column with Levels holds texts: each cell is an index into them, or NaN.
type column struct {
	Name       string
	Levels     []string
	Categories bool
}

// startOnFrame is start for work on a data frame. Each row of cells is one of its columns,
// in float64. What the work returns becomes the reply, as JSON.
func startOnFrame[Reply any](handle C.uintptr_t, cells *C.matrix, text *C.char, work func(*call, *table.Table, request) (Reply, error)) {
	m, encoded := *cells, C.GoString(text)
	start(handle, func(c *call) error {
		var r request
		if err := json.Unmarshal([]byte(encoded), &r); err != nil {
			return err
		}
		const copies = 5 // As read, encoded, scaled, and laid out for the search.
		if err := c.reserve(copies * int64(m.count*m.cell_size)); err != nil {
			return err
		}
		t, err := r.table(m)
		if err != nil {
			return err
		}
		reply, err := work(c, t, r)
		if err == nil {
			c.reply, err = json.Marshal(reply)
		}
		return err
	})
}

func (r request) table(m C.matrix) (t *table.Table, err error) {
	rows, cells := int(m.columns), unsafe.Slice((*float64)(m.cells), m.count)
	if m.indptr == nil {
		t, err = table.FromSeries(r.series(cells, rows), rows)
	} else {
		var all *matrix.Dense
		if all, err = matrix.FromCSR(int(m.rows), rows, unsafe.Slice((*int64)(m.indptr), m.rows+1), unsafe.Slice((*int64)(m.indices), m.count), cells); err != nil {
			return nil, err
		}
		places := indices.Below[int](all.Rows)
		t, err = table.FromSparse(matrix.SelectRows(all, places[:r.Sparse]), r.series(matrix.SelectRows(all, places[r.Sparse:]).WrittenOut().Data, rows))
	}
	if err == nil {
		t.Bare = r.Bare
	}
	return t, err
}

// series takes the cells of the columns that are not sparse.
func (r request) series(cells []float64, rows int) []table.Series {
	series := lists.Map(r.Columns, func(c column) table.Series { return table.Series{Name: c.Name, Categories: c.Categories} })
	for j := r.Sparse; j < len(series); j++ {
		values, levels := cells[(j-r.Sparse)*rows:][:rows], r.Columns[j].Levels
		if levels == nil {
			series[j].Numbers = values
			continue
		}
		series[j].Texts = lists.Map(values, func(level float64) string {
			if math.IsNaN(level) {
				return ""
			}
			return levels[int(level)]
		})
	}
	return series
}

func public(m *matrix.Dense) whichnorm.Matrix {
	if s := m.Sparse; s != nil {
		return whichnorm.NewSparseMatrix(m.Rows, m.Cols, s.Starts, s.Columns, m.Data)
	}
	return whichnorm.NewMatrix(m.Rows, m.Cols, m.Data)
}

// keyword spells an option as the Python functions take it.
func keyword(name option.Name, value string) string {
	spelt, renamed := map[option.Name]string{option.Label: "y", option.Target: "y", option.Group: "groups", option.Score: "scoring"}[name]
	if !renamed {
		spelt = string(name)
	}
	switch _, err := strconv.Atoi(value); {
	case value == "":
		return spelt
	case name == option.Group:
		return fmt.Sprintf("groups=X[%q]", value)
	case err == nil && name == option.K:
		return spelt + "=" + value
	}
	return fmt.Sprintf("%s=%q", spelt, value)
}

func spelt(lines []string) []string {
	return lists.Map(lines, func(line string) string { return option.Spell(line, keyword) })
}
