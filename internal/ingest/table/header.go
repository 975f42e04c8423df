package table

import (
	"fmt"
	"slices"

	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// A headerRow is the row that names the columns. It is zero where there is none.
type headerRow struct {
	cells [][]byte
	width int
	line  int32
}

func (h headerRow) names() []string {
	if h.line == 0 {
		return nil
	}
	return stringsOf(trimEmpty(h.cells))
}

// takeHeader removes the header from the rows, with the titles above it and the
// units below it.
func (r *rawRows) takeHeader(p profile, choice Header) (headerRow, error) {
	if choice == WithoutHeader {
		return headerRow{}, nil
	}
	top, found := p.wordHeader()
	if !found {
		for top < len(p.rows)-1 && p.isTitle(p.rows[top]) {
			top++
		}
	}
	for _, title := range r.records[:top] {
		r.notef("skipped row %d as a title above the table", title.line)
	}
	r.records = r.records[top:]
	header := headerRow{p.rows[top], len(p.rows[top]), r.records[0].line}
	if !found && top == 0 && r.lastComment.line > 0 {
		if cells := r.split(r.lastComment, nil); len(cells) == p.used && lists.Count(cells, isWord) == p.used && (p.hasNumbers() || p.recurs(0)) {
			r.comments = slices.DeleteFunc(r.comments, func(c record) bool { return c.line == r.lastComment.line })
			return headerRow{cells, len(cells), r.lastComment.line}, nil
		}
	}
	if !found && choice != WithHeader {
		if isHeader, err := r.judgeFirstRow(p, top); !isHeader {
			return headerRow{}, err
		}
	}
	r.records = r.records[1:]
	if top+2 < len(p.rows) && p.isUnits(p.rows[top+1]) {
		r.notef("skipped row %d as a row of units or dashes", r.records[0].line)
		r.records = r.records[1:]
	}
	return header, nil
}

// judgeFirstRow decides on a first row that is not plainly names above numbers.
func (r *rawRows) judgeFirstRow(p profile, i int) (isHeader bool, err error) {
	row, line := p.rows[i], r.records[0].line
	words, numbers := p.overNumbers(row)
	switch {
	case !p.hasNumbers():
		return !p.recurs(i) || p.standsOverCategories(i), nil
	case len(words) >= max(1, len(numbers)) && !p.recurs(i), len(words) > 0 && !p.fits(row), p.numbersAreNames(i):
		if len(numbers) > 0 {
			r.notef("took row %d for the header, though it holds numbers; if it is data, give %s", line, option.Header.With("no"))
		}
		return true, nil
	case len(words) > 0 && !p.recurs(i):
		return false, fmt.Errorf("row %d, column %d: %.40q is a word above numbers, but the row also holds numbers; give %s if it names the columns, or %s",
			line, words[0]+1, p.aligned(row)[words[0]], option.Header.With("yes"), option.Header.With("no"))
	}
	return len(numbers) == 0 && len(words) > 1, nil
}

func (p profile) hasNumbers() bool { return slices.Contains(p.numeric, true) }

// wordHeader finds the fullest row of words above the first row of data.
func (p profile) wordHeader() (best int, found bool) {
	bestFilled := 0
	for i, row := range p.rows[:min(len(p.rows), 50)] {
		words, numbers := p.overNumbers(row)
		filled := lists.Count(row, isFilled)
		if !p.fits(row) || len(row) < p.used && len(numbers) > 0 {
			if found || lists.Count(row, isWord) == 0 {
				break
			}
			continue
		}
		if len(numbers) > len(words) && (found || 2*filled > p.used || lists.Count(row, isWord) == 0) || p.recurs(i) {
			break
		}
		if len(words) == 0 || len(numbers) > 0 || p.isTitle(row) {
			continue
		}
		underGroups := found && slices.ContainsFunc(trimEmpty(p.rows[best])[1:], func(cell []byte) bool { return !isFilled(cell) })
		replaces := filled >= bestFilled && (len(words) > 1 || underGroups) && !p.isUnits(row) && countDistinct(stringsOf(row)) >= filled
		if !found || replaces || filled > bestFilled && 2*bestFilled <= p.used {
			best, bestFilled, found = i, filled, true
		}
	}
	return best, found
}

// isTitle knows a row with one lone text where the table has several columns. In
// the last column, that is rather the one name beside an index's blank headers.
func (p profile) isTitle(row [][]byte) bool {
	return len(trimEmpty(row)) != p.used && lists.Count(row, isFilled) == 1 && isWord(firstFilled(row)) && lists.Count(p.rows[len(p.rows)-1], isFilled) > 1 &&
		(len(row) < p.used && p.used > 2 || lists.Count(p.rows[len(p.rows)/2], isFilled) > 2)
}

func (p profile) isUnits(row [][]byte) bool {
	words, numbers := p.overNumbers(row)
	row = p.aligned(row)
	known := lists.Count(words, func(j int) bool { return isUnit(row[j]) })
	return len(numbers) == 0 && known > 0 && 2*lists.Count(row, isUnit) >= lists.Count(row, isFilled)
}

func firstFilled(row [][]byte) []byte {
	if j := slices.IndexFunc(row, isFilled); j >= 0 {
		return row[j]
	}
	return nil
}
