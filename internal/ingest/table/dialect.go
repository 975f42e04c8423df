package table

import (
	"bytes"
	"fmt"

	"whichnorm/internal/sys/limits"
)

// Whitespace, as a separator, stands for any run of spaces and tabs.
const Whitespace = ' '

// A dialect says how a line of text is cut into cells.
type dialect struct {
	separator byte
	arff      bool // Single quotes count too, and % starts a comment.
	keepEmpty bool // Rows without a filled cell are records too.
}

// A record is one row of text: a line, or several where a quoted cell spans them.
type record struct {
	text []byte
	line int32
}

// records finds the rows of a text whose lines end in LF or CRLF. It leaves out
// those that hold only separators and blanks, unless the dialect keeps them.
func (d dialect) records(text []byte) ([]record, error) {
	var records []record
	if len(text) > 2*limits.Rows { // Too many rows are refused before they take memory.
		if err := limits.CheckShape(bytes.Count(text, []byte("\n"))-1, 1); err != nil {
			return nil, err
		}
	}
	for line := int32(1); len(text) > 0; {
		end := lineEnd(text, 0)
		lines := int32(1)
		if !d.arff && bytes.IndexByte(text[:end], '"') >= 0 {
			if end = d.recordEnd(text); end < 0 {
				return records, fmt.Errorf(`row %d: a quote (") opens a cell and is never closed; close or remove it`, line)
			}
			lines += int32(bytes.Count(text[:end], []byte("\n")))
		}
		if row := bytes.TrimSuffix(text[:end], []byte("\r")); d.keepEmpty || !d.isEmpty(row) {
			records = append(records, record{row, line})
		}
		text, line = text[min(end+1, len(text)):], line+lines
	}
	return records, nil
}

func lineEnd(text []byte, from int) int {
	if n := bytes.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

func (d dialect) isEmpty(row []byte) bool {
	for _, c := range row {
		if c != d.separator && !isBlank(c) {
			return d.arff && c == '%'
		}
	}
	return true
}

// recordEnd returns the first line end outside quotes, or -1 if a quote stays open.
func (d dialect) recordEnd(text []byte) int {
	end := lineEnd(text, 0)
	for at := 0; ; at++ {
		n := bytes.IndexByte(text[at:end], '"')
		if n < 0 {
			return end
		}
		if at += n; d.startsCell(text, at) {
			if at = d.closingQuote(text, at); at < 0 {
				return -1
			} else if at > end {
				end = lineEnd(text, at)
			}
		}
	}
}

// startsCell tells an opening quote from one within a cell, as in 5'11".
func (d dialect) startsCell(text []byte, at int) bool {
	for ; at > 0 && d.isPadding(text[at-1]); at-- {
		if d.separator == Whitespace {
			return true
		}
	}
	return at == 0 || text[at-1] == d.separator
}

// closingQuote finds the partner of the quote at open. Within a cell CSV doubles
// a quote, while ARFF and R's write.table put a backslash before it.
func (d dialect) closingQuote(text []byte, open int) int {
	quote, backslashes := text[open], d.arff || d.separator == Whitespace
	for at := open + 1; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\' && backslashes, c == quote && at+1 < len(text) && text[at+1] == quote:
			at++
		case c == quote:
			return at
		}
	}
	return -1
}

// hasCommaInCell is quick, and may err towards yes.
func (d dialect) hasCommaInCell(row []byte) bool {
	if d.separator != ',' {
		return bytes.IndexByte(row, ',') >= 0
	}
	for len(row) > 0 {
		var quoted []byte
		_, row, _ = bytes.Cut(row, []byte(`"`))
		if quoted, row, _ = bytes.Cut(row, []byte(`"`)); bytes.IndexByte(quoted, ',') >= 0 {
			return true
		}
	}
	return false
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func (d dialect) isPadding(c byte) bool {
	return isBlank(c) && (c != d.separator || c == Whitespace)
}

// split appends a row's cells, without their quotes and padding. It stops once
// the row is too wide for any table.
func (d dialect) split(row []byte, cells [][]byte) [][]byte {
	for at := 0; len(cells) <= limits.Columns+1; at++ {
		for at < len(row) && row[at] <= ' ' && d.isPadding(row[at]) {
			at++
		}
		if at >= len(row) && d.separator == Whitespace {
			break
		}
		start, closing := at, -1
		if at < len(row) && (row[at] == '"' || d.arff && row[at] == '\'') {
			closing = d.closingQuote(row, at)
			at = max(at, closing)
		}
		at = d.cellEnd(row, at)
		end := at
		for end > start && isBlank(row[end-1]) {
			end--
		}
		if closing == end-1 && closing > start {
			cells = append(cells, d.unquote(row[start:end]))
		} else {
			cells = append(cells, row[start:end])
		}
		if at == len(row) || row[at] == '%' && d.arff {
			break
		}
	}
	return cells
}

func (d dialect) cellEnd(row []byte, at int) int {
	other := d.separator
	if d.arff {
		other = '%'
	} else if d.separator == Whitespace {
		other = '\t'
	}
	for at < len(row) && row[at] != d.separator && row[at] != other {
		at++
	}
	return at
}

func (d dialect) unquote(cell []byte) []byte {
	quote, inner := cell[0], cell[1:len(cell)-1]
	backslashes := d.arff || d.separator == Whitespace
	if bytes.IndexByte(inner, quote) < 0 && (!backslashes || bytes.IndexByte(inner, '\\') < 0) {
		return bytes.TrimSpace(inner)
	}
	plain := make([]byte, 0, len(inner))
	for at := 0; at < len(inner); at++ {
		if at+1 < len(inner) && (inner[at] == quote || backslashes && inner[at] == '\\') {
			at++
		}
		plain = append(plain, inner[at])
	}
	return bytes.TrimSpace(plain)
}
