package table

import (
	"bytes"
	"math"
	"slices"

	"whichnorm/internal/sys/lists"
)

// A profile says what a file's first rows usually hold, so that a row which
// differs from them stands out as a title, a header or a row of units.
type profile struct {
	rows    [][][]byte
	width   int    // The usual number of cells.
	used    int    // The same, less the columns at the end that are always empty.
	numeric []bool // By column: whether the lower rows hold mostly numbers.
}

func newProfile(rows [][][]byte) profile {
	p := profile{rows: rows, width: usualWidthOf(rows)}
	lower := rows[len(rows)/2:] // Clear of whatever stands above the table.
	p.numeric = make([]bool, p.width)
	for j := range p.numeric {
		numbers, words := 0, 0
		for _, row := range lower {
			if len(row) >= p.width && isNumber(row[j]) {
				numbers++
			} else if len(row) >= p.width && !isMissing(row[j]) {
				words++
			}
		}
		p.numeric[j] = numbers > 0 && numbers >= words
	}
	for _, row := range rows {
		if len(row) == p.width {
			p.used = max(p.used, len(trimEmpty(row)))
		}
	}
	return p
}

func trimEmpty(row [][]byte) [][]byte {
	for len(row) > 0 && len(row[len(row)-1]) == 0 {
		row = row[:len(row)-1]
	}
	return row
}

// aligned puts a header that is one name short above the columns that it names.
func (p profile) aligned(row [][]byte) [][]byte {
	if len(row) == p.width-1 && p.used == p.width {
		return append([][]byte{nil}, row...)
	}
	return row
}

// fits says whether a row has a cell for each column, and nothing beyond them.
func (p profile) fits(row [][]byte) bool {
	return len(p.aligned(row)) >= p.used && len(trimEmpty(row)) <= p.width
}

// overNumbers returns the columns of numbers in which a row has words, and its own
// numbers in the rest of them.
func (p profile) overNumbers(row [][]byte) (words []int, numbers []float64) {
	for j, cell := range p.aligned(row) {
		if j >= p.width || !p.numeric[j] || isMissing(cell) {
			continue
		}
		if value, ok := anyNumber(cell); ok {
			numbers = append(numbers, value)
		} else {
			words = append(words, j)
		}
	}
	return words, numbers
}

// below returns the cells of column j under row i.
func (p profile) below(i, j int) (cells [][]byte) {
	for _, row := range p.rows[i+1:] {
		if len(row) >= p.used && j < len(row) && !isMissing(row[j]) {
			cells = append(cells, row[j])
		}
	}
	return cells
}

// recurs says whether a word of row i comes again in its column, as a class does.
func (p profile) recurs(i int) bool {
	for j, cell := range p.aligned(p.rows[i]) {
		if j < p.width && !p.numeric[j] && isWord(cell) && slices.ContainsFunc(p.below(i, j), func(other []byte) bool { return bytes.Equal(other, cell) }) {
			return true
		}
	}
	return false
}

// standsOverCategories says whether row i is new to most columns whose values repeat.
// A header may share a word with its column, as "smoker" does.
func (p profile) standsOverCategories(i int) bool {
	lead := 0
	for j, cell := range p.aligned(p.rows[i]) {
		switch below := stringsOf(p.below(i, j)); {
		case slices.Contains(below, string(cell)):
			lead--
		case isWord(cell) && len(below) > 0 && 4*countDistinct(below) <= len(below):
			lead++
		}
	}
	return lead > 0
}

const columnNames = "class|label|target|y|kind|type|group|category|species|id|name|sample|dataset|data set|data|problem|task"

// numbersAreNames tells a header such as "0,1,2", "country,2019,2020" or
// "400,402.5,405,class" from a row of data.
func (p profile) numbersAreNames(i int) bool {
	row := p.aligned(p.rows[i])
	words, numbers := p.overNumbers(row)
	if len(p.rows) < i+2 || p.recurs(i) || countDistinct(numbers) < len(numbers) {
		return false
	}
	hasName := len(words) > 0 // Or a word of its own above a column of classes.
	for j, cell := range row[:min(len(row), p.width)] {
		if p.numeric[j] && len(cell) > 0 && !isWord(cell) {
			continue
		}
		below := p.below(i, j)
		distinct := countDistinct(stringsOf(below))
		isCorner := j == 0 && len(cell) == 0 && distinct == len(p.rows)-i-1 && distinct > 1 && (!p.numeric[0] || string(below[0]) == "0" && string(below[1]) == "1")
		if isCorner || isOneOf(string(cell), columnNames) && len(cell) > 1 {
			return true
		}
		hasName = hasName || isWord(cell) && 4*distinct <= len(below)
	}
	rising, even := progression(numbers)
	fractions, cells := 0, 0
	for _, other := range p.rows[i+1:] {
		_, values := p.overNumbers(other)
		if alsoRising, alsoEven := progression(values); even && alsoEven && len(values) > 2 || !even && alsoRising {
			return false
		}
		fractions, cells = fractions+lists.Count(values, isFraction), cells+len(values)
	}
	if even && !slices.ContainsFunc(numbers, isFraction) {
		fromZero := numbers[0] == 0 && numbers[1] == 1 && len(numbers) >= 4 && len(p.rows) > 10 // As pandas numbers columns.
		return fromZero || len(numbers) >= 6 || len(numbers) >= 3 && hasName || cells >= 10 && 10*fractions >= 7*cells && (len(numbers) > 2 || numbers[1] == numbers[0]+1)
	}
	return rising && (len(numbers) >= 12 || len(numbers) >= 5 && hasName)
}

// progression says whether two or more numbers rise or fall throughout, and
// whether they do so in equal steps.
func progression(numbers []float64) (monotone, even bool) {
	if len(numbers) < 2 {
		return false, false
	}
	first := numbers[1] - numbers[0]
	even = true
	for k := 1; k < len(numbers); k++ {
		step := numbers[k] - numbers[k-1]
		if step*first <= 0 {
			return false, false
		}
		even = even && step == first
	}
	return true, even
}

func isFraction(value float64) bool { return value != math.Trunc(value) }

func countDistinct[T comparable](items []T) int {
	seen := make(map[T]struct{}, len(items))
	for _, item := range items {
		seen[item] = struct{}{}
	}
	return len(seen)
}

func stringsOf(cells [][]byte) []string {
	return lists.Map(cells, func(cell []byte) string { return string(cell) })
}
