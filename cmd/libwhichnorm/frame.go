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
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// A request is the JSON that comes with a data frame's cells.
type request struct {
	Columns []column
	Bare    bool // The frame is a plain array.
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
		t, err := r.table(unsafe.Slice((*float64)(m.cells), m.count), int(m.columns))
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

func (r request) table(cells []float64, rows int) (*table.Table, error) {
	series := make([]table.Series, len(r.Columns))
	for j, c := range r.Columns {
		values := cells[j*rows:][:rows]
		if series[j] = (table.Series{Name: c.Name, Categories: c.Categories}); c.Levels == nil {
			series[j].Numbers = values
			continue
		}
		series[j].Texts = lists.Map(values, func(level float64) string {
			if math.IsNaN(level) {
				return ""
			}
			return c.Levels[int(level)]
		})
	}
	t, err := table.FromSeries(series, rows)
	if err == nil {
		t.Bare = r.Bare
	}
	return t, err
}

func public(m *matrix.Dense) whichnorm.Matrix { return whichnorm.NewMatrix(m.Rows, m.Cols, m.Data) }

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
