package table

import (
	"context"
	"fmt"
	"math"
	"sync"

	"whichnorm/internal/ingest/table/decimal"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/parallel"
)

// A grid is rows of cells that are still text. Every text format becomes one.
type grid struct {
	lines []int32 // Each row's number in the file.
	width int
	mark  byte

	isMissing func(column int, cell []byte) bool

	// maxCells is the most that the source can hold. One wide row above many
	// short ones would otherwise claim memory far beyond the file's size.
	maxCells int

	// cells appends row i's cells to a buffer: width of them, or an error.
	// Threads call it at once, each with its own buffer.
	cells func(i int, buffer [][]byte) ([][]byte, error)
}

// cellsPerChunk is the work that a thread takes at a time.
const cellsPerChunk = 1 << 15

// table parses the grid's cells under the given column names.
func (g grid) table(names []string) (*Table, error) {
	if err := limits.CheckShape(len(g.lines), g.width); err != nil {
		return nil, err
	}
	if len(g.lines) == 0 || g.width == 0 {
		return nil, errNoRows
	}
	if len(g.lines)*g.width > g.maxCells {
		return nil, g.firstBadRow()
	}
	t := &Table{
		Columns: namedColumns(names, g.width), Numbers: matrix.New(len(g.lines), g.width),
		HasHeader: names != nil, sourceRows: g.lines, texts: g.texts,
	}
	var lock sync.Mutex
	var parsers []*gridParser
	step := max(1, cellsPerChunk/g.width)
	parallel.Workers(context.Background(), (t.Rows()+step-1)/step, func() func(int) {
		p := &gridParser{grid: g, tallies: make([]tally, g.width)}
		lock.Lock()
		defer lock.Unlock()
		parsers = append(parsers, p)
		return func(chunk int) {
			for i := chunk * step; i < min(t.Rows(), (chunk+1)*step) && p.err == nil; i++ {
				p.row, p.err = i, p.parseRow(i, t.Numbers.Row(i))
			}
		}
	})
	all := parsers[0]
	for _, p := range parsers[1:] {
		all.merge(p)
	}
	if all.err != nil {
		return nil, fmt.Errorf("row %d: %w", g.lines[all.row], all.err)
	}
	for j, tally := range all.tallies {
		tally.describe(&t.Columns[j], t.Rows())
	}
	return t, nil
}

func (g grid) firstBadRow() (err error) {
	var cells [][]byte
	for i, line := range g.lines {
		if cells, err = g.cells(i, cells[:0]); err != nil {
			return fmt.Errorf("row %d: %w", line, err)
		}
	}
	return limits.ErrExpansion
}

// A tally counts the cells of one column that are not numbers.
type tally struct {
	missing, words int
	stray          Cell
}

func (c *tally) addWord(row int, word string) {
	if c.words++; c.words == 1 {
		c.stray = Cell{row, word}
	}
}

func (c tally) describe(column *Column, rows int) {
	column.Missing, column.Stray = c.missing, c.stray
	if numbers := rows - c.missing - c.words; c.words > 0 && numbers > c.words {
		column.Kind = MostlyNumeric
	} else if c.words > 0 {
		column.Kind = Text
	}
}

// A gridParser is one thread's state. It stops at its first bad row.
type gridParser struct {
	grid
	buffer  [][]byte
	tallies []tally
	row     int
	err     error
}

func (p *gridParser) parseRow(i int, numbers []float64) (err error) {
	if p.buffer, err = p.cells(i, p.buffer[:0]); err != nil {
		return err
	}
	for j, cell := range p.buffer {
		if len(cell) > limits.CellBytes {
			return fmt.Errorf("the cell in column %d is past the limit of %d bytes; shorten it, or look for an unclosed quote", j+1, limits.CellBytes)
		}
		value, ok := decimal.Parse(cell, p.mark)
		if !ok {
			value, ok = decimal.ParseTypeset(cell, p.mark)
		}
		if !ok {
			value = math.NaN()
			if tally := &p.tallies[j]; p.isMissing(j, cell) {
				tally.missing++
			} else if tally.words > 0 {
				tally.words++ // Spares the string that addWord would drop.
			} else {
				tally.addWord(i, string(cell))
			}
		}
		numbers[j] = value
	}
	return nil
}

// merge adds another thread's findings. The earliest error and stray word win, so
// that messages do not depend on the threads.
func (p *gridParser) merge(other *gridParser) {
	if other.err != nil && (p.err == nil || other.row < p.row) {
		p.row, p.err = other.row, other.err
	}
	for j, theirs := range other.tallies {
		ours := &p.tallies[j]
		if theirs.words > 0 && (ours.words == 0 || theirs.stray.Row < ours.stray.Row) {
			ours.stray = theirs.stray
		}
		ours.missing += theirs.missing
		ours.words += theirs.words
	}
}

func (g grid) texts(columns []int) [][]string {
	texts := make([][]string, len(columns))
	for k := range texts {
		texts[k] = make([]string, len(g.lines))
	}
	parallel.Ranges(context.Background(), len(g.lines), max(64, 8*cellsPerChunk/g.width), func(from, to int) {
		var cells [][]byte
		seen := make(map[string]string) // Repeated words share one string.
		for i := from; i < to; i++ {
			cells, _ = g.cells(i, cells[:0]) // The table exists, so every row was read before.
			for k, j := range columns {
				if g.isMissing(j, cells[j]) {
					continue
				}
				text, ok := seen[string(cells[j])]
				if !ok {
					if text = string(cells[j]); len(seen) < 1024 {
						seen[text] = text
					}
				}
				texts[k][i] = text
			}
		}
	})
	return texts
}
