package render

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"whichnorm/internal/sys/lists"
)

// appendExact appends the shortest text that reads back as the same value.
func (c Cell) appendExact(line []byte) []byte {
	switch size := math.Abs(c.real); {
	case c.kind == kindInt:
		return strconv.AppendInt(line, c.integer, 10)
	case c.kind != kindReal:
		return append(line, c.text...)
	case math.IsInf(c.real, 1):
		return append(line, "inf"...)
	case math.IsInf(c.real, -1):
		return append(line, "-inf"...)
	case size == 0:
		return append(line, '0')
	case size < 1e-5 || size >= 1e16:
		return strconv.AppendFloat(line, c.real, 'e', -1, 64)
	}
	return strconv.AppendFloat(line, c.real, 'f', -1, 64)
}

// writeCSV follows RFC 4180 with Unix line ends. It appends numbers in place,
// where encoding/csv would need a string for each.
func writeCSV(w io.Writer, columns []string, rows iter.Seq[[]Cell]) error {
	out := bufio.NewWriterSize(w, bufferSize)
	line := appendCSVRow(nil, lists.Map(columns, Text))
	out.Write(line)
	for row := range rows {
		line = appendCSVRow(line[:0], row)
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func appendCSVRow(line []byte, row []Cell) []byte {
	for i, cell := range row {
		if i > 0 {
			line = append(line, ',')
		}
		if cell.kind == kindText {
			line = append(line, csvField(cell.text)...)
		} else {
			line = cell.appendExact(line)
		}
	}
	if len(line) == 0 { // Readers skip an empty line.
		line = append(line, `""`...)
	}
	return append(line, '\n')
}

func csvField(text string) string {
	if looksLikeFormula(text) {
		text = "'" + text
	}
	// Some spreadsheets split on semicolons and tabs as well.
	if strings.ContainsAny(text, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// looksLikeFormula reports whether a spreadsheet would evaluate the text. Class
// names such as -1, +1 and a lone sign are harmless.
func looksLikeFormula(text string) bool {
	text = strings.TrimSpace(text)
	if len(text) < 2 || strings.IndexByte("=+-@", text[0]) < 0 {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

// writeJSON writes an array with one object on each line.
func writeJSON(w io.Writer, columns []string, rows iter.Seq[[]Cell]) error {
	keys := jsonKeys(columns)
	out := bufio.NewWriterSize(w, bufferSize)
	out.WriteByte('[')
	var line []byte
	separator := "\n{"
	for row := range rows {
		line = append(line[:0], separator...)
		for i, cell := range row {
			line = cell.appendJSON(append(line, keys[i]...))
		}
		line = append(line, '}')
		if _, err := out.Write(line); err != nil {
			return err
		}
		separator = ",\n{"
	}
	out.WriteString("\n]\n")
	return out.Flush()
}

// jsonKeys returns what precedes each value of an object. A repeated name gets
// a number, since readers keep only one value for a key.
func jsonKeys(columns []string) [][]byte {
	keys := make([][]byte, len(columns))
	taken := make(map[string]bool)
	for i, column := range columns {
		name := column
		for n := 2; taken[name]; n++ {
			name = column + ":" + strconv.Itoa(n)
		}
		taken[name] = true
		if i > 0 {
			keys[i] = []byte{','}
		}
		keys[i] = append(Text(name).appendJSON(keys[i]), ':')
	}
	return keys
}

func (c Cell) appendJSON(line []byte) []byte {
	switch {
	case c.kind == kindNull:
		return append(line, "null"...)
	case c.kind == kindText:
		quoted, _ := json.Marshal(c.text) // A string always marshals.
		return append(line, quoted...)
	case math.IsInf(c.real, 0):
		return append(c.appendExact(append(line, '"')), '"')
	}
	return c.appendExact(line)
}
