package render

import (
	"bufio"
	"html"
	"strings"
)

// writeMarkdown writes a GitHub-flavoured table.
func writeMarkdown(out *bufio.Writer, t *Table, footer string) {
	if t.Title != "" {
		out.WriteString("**" + escapeMarkdown(strings.TrimSpace(Printable(t.Title))) + "**\n\n")
	}
	columns := readable(t, escapeMarkdown)
	for j := range columns {
		columns[j].width = max(columns[j].width, 3) // Room for the rule.
	}
	writeLine := func(field func(*column) string) {
		for j := range columns {
			out.WriteString("| ")
			out.WriteString(field(&columns[j]))
			out.WriteByte(' ')
		}
		out.WriteString("|\n")
	}
	writeLine(func(c *column) string { return c.padded(0) })
	writeLine(func(c *column) string {
		if c.numeric {
			return strings.Repeat("-", c.width-1) + ":"
		}
		return strings.Repeat("-", c.width)
	})
	for i := range t.Rows {
		writeLine(func(c *column) string { return c.padded(i + 1) })
	}
	if footer != "" {
		out.WriteString("\n" + escapeMarkdown(footer) + "\n")
	}
}

// escapeMarkdown uses entities for HTML's characters, which not every dialect
// lets a backslash escape. An underscore inside a word has no meaning.
func escapeMarkdown(s string) string {
	if isPlain(s) {
		return s
	}
	var escaped strings.Builder
	for i, r := range s {
		switch {
		case r == '<' || r == '>' || r == '&':
			escaped.WriteString(html.EscapeString(string(r)))
		case r == '_' && isAlphanumeric(s, i-1) && isAlphanumeric(s, i+1):
			escaped.WriteRune(r)
		case strings.ContainsRune("\\|`*_[]~$", r):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func isAlphanumeric(s string, i int) bool {
	return i >= 0 && i < len(s) && ('0' <= s[i] && s[i] <= '9' || 'a' <= s[i]|0x20 && s[i]|0x20 <= 'z')
}
