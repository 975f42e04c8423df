package render

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	maxDecimals = 4
	maxDigits   = 7 // Large numbers give up decimals to stay within this.
)

// column is a column as people read it. Its first line is the heading.
type column struct {
	lines   []string
	width   int
	numeric bool
}

// readable rounds a table's numbers, and passes its text through Printable and
// then escape.
func readable(t *Table, escape func(string) string) []column {
	columns := make([]column, len(t.Columns))
	for j, name := range t.Columns {
		c := column{lines: make([]string, 0, len(t.Rows)+1)}
		c.add(escape(Printable(name)))
		decimals := columnDecimals(t.Rows, j)
		for _, row := range t.Rows {
			if cell := row[j]; cell.kind == kindText {
				c.add(escape(Printable(cell.text)))
			} else {
				c.add(cell.rounded(decimals))
				c.numeric = c.numeric || cell.kind != kindNull
			}
		}
		columns[j] = c
	}
	return columns
}

func (c *column) add(line string) {
	c.lines = append(c.lines, line)
	c.width = max(c.width, displayWidth(line))
}

// padded returns line i at the column's width: numbers right, text left.
func (c *column) padded(i int) string {
	padding := strings.Repeat(" ", c.width-displayWidth(c.lines[i]))
	if c.numeric {
		return padding + c.lines[i]
	}
	return c.lines[i] + padding
}

// isPlain reports whether s has only ASCII letters, digits and points, as most cells
// do. No format escapes those.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] != '.' && !isAlphanumeric(s, i) {
			return false
		}
	}
	return true
}

func displayWidth(s string) int {
	for i := range len(s) {
		if s[i] > unicode.MaxASCII {
			return text.StringWidth(s)
		}
	}
	return len(s)
}

// columnDecimals returns the fewest decimals that serve all of column j, so that
// its decimal points line up.
func columnDecimals(rows [][]Cell, j int) int {
	needed, largest := 0, 1.0
	for _, row := range rows {
		cell := row[j]
		if cell.kind != kindReal || math.IsInf(cell.real, 0) || needsExponent(cell.real) {
			continue
		}
		largest = max(largest, math.Abs(cell.real))
		for needed < maxDecimals && !isWhole(cell.real*math.Pow10(needed)) {
			needed++
		}
	}
	return min(needed, max(2, maxDigits-1-int(math.Log10(largest))))
}

func isWhole(v float64) bool { return math.Abs(v-math.Round(v)) < 1e-9 }

func needsExponent(v float64) bool { return v != 0 && math.Abs(v) < 1e-3 || math.Abs(v) >= 1e12 }

func (c Cell) rounded(decimals int) string {
	switch {
	case c.kind != kindReal || math.IsInf(c.real, 0):
		return c.String()
	case needsExponent(c.real) || c.real != 0 && math.Abs(c.real) < math.Pow10(-decimals):
		return strconv.FormatFloat(c.real, 'e', 2, 64)
	}
	return strconv.FormatFloat(c.real+0, 'f', decimals, 64) // Adding 0 clears the sign of -0.
}
