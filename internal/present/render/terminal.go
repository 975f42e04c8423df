package render

import (
	"bufio"
	"bytes"
	"strings"
)

func writeTerminal(out *bufio.Writer, t *Table, footer string) {
	if t.Title != "" {
		out.WriteString(Printable(t.Title) + "\n\n")
	}
	columns := readable(t, func(s string) string { return s })
	var line []byte
	writeLine := func(field func(*column) string) {
		line = line[:0]
		for j := range columns {
			line = append(append(line, field(&columns[j])...), "  "...)
		}
		out.Write(bytes.TrimRight(line, " "))
		out.WriteByte('\n')
	}
	writeLine(func(c *column) string { return c.padded(0) })
	writeLine(func(c *column) string { return strings.Repeat("-", c.width) })
	for i := range t.Rows {
		writeLine(func(c *column) string { return c.padded(i + 1) })
	}
	if footer != "" {
		out.WriteString("\n" + footer + "\n")
	}
}
