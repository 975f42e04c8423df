package render

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A LaTeX table needs no package, so it compiles in any document. One that would
// overrun a page is set smaller, and then cut into several tabulars. Widths are
// in characters, for the 345 pt line of the article class.
const (
	linesPerTabular = 42
	wrapWidth       = 44 // Longer text wraps.
	columnGap       = 2
	normalWidth     = 66
	scriptWidth     = 88
	tinyWidth       = 108
)

func writeLaTeX(out *bufio.Writer, t *Table, footer string) {
	if t.Title != "" {
		fmt.Fprintf(out, "\\par\\noindent\\textbf{%s}\\par\\nopagebreak\\smallskip\n", escapeLaTeX(Printable(t.Title)))
	}
	columns := readable(t, func(s string) string { return s })
	fmt.Fprintf(out, "\\begingroup%s\\setlength{\\tabcolsep}{0.5em}\n", fontSize(columns))
	for _, panel := range panels(columns) {
		beginTabular(out, panel)
		used := 0
		for i := 1; i <= len(t.Rows); i++ {
			height := rowHeight(panel, i)
			if used > 0 && used+height > linesPerTabular {
				out.WriteString(endTabular)
				beginTabular(out, panel)
				used = 0
			}
			writeLaTeXRow(out, panel, i)
			used += height
		}
		out.WriteString(endTabular)
	}
	if footer != "" {
		fmt.Fprintf(out, "\\noindent %s\\par\\medskip\n", escapeLaTeX(footer))
	}
	out.WriteString("\\endgroup\n")
}

func typesetWidth(columns ...column) int {
	width := 0
	for _, c := range columns {
		width += min(c.width, wrapWidth) + columnGap
	}
	return width
}

func fontSize(columns []column) string {
	switch width := typesetWidth(columns...); {
	case width <= normalWidth:
		return ""
	case width <= scriptWidth:
		return `\scriptsize`
	}
	return `\tiny`
}

// panels cuts columns into groups that fit a line. Each repeats the first
// column, which names the rows.
func panels(columns []column) [][]column {
	var all [][]column
	for j, c := range columns {
		if j == 0 || typesetWidth(all[len(all)-1]...)+typesetWidth(c) > tinyWidth {
			all = append(all, []column{columns[0]})
		}
		if j > 0 {
			all[len(all)-1] = append(all[len(all)-1], c)
		}
	}
	return all
}

func rowHeight(panel []column, i int) int {
	height := 1
	for _, c := range panel {
		height = max(height, (displayWidth(c.lines[i])+wrapWidth-1)/wrapWidth)
	}
	return height
}

const endTabular = "\\hline\n\\end{tabular}\\par\\medskip\n"

func beginTabular(out *bufio.Writer, panel []column) {
	out.WriteString(`\noindent\begin{tabular}{`)
	for _, c := range panel {
		switch {
		case c.width > wrapWidth:
			fmt.Fprintf(out, "p{%dem}", wrapWidth/2)
		case c.numeric:
			out.WriteByte('r')
		default:
			out.WriteByte('l')
		}
	}
	out.WriteString("}\n\\hline\n")
	writeLaTeXRow(out, panel, 0)
	out.WriteString("\\hline\n")
}

func writeLaTeXRow(out *bufio.Writer, panel []column, i int) {
	for j, c := range panel {
		if j > 0 {
			out.WriteString(" & ")
		}
		out.WriteString(escapeLaTeX(c.lines[i]))
	}
	out.WriteString(" \\\\\n")
}

// pdfLaTeXRunes are the characters beyond ASCII that pdfLaTeX sets unaided.
const pdfLaTeXRunes = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ" +
	"ĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž–—‘’“”…°±×µ§£€"

func escapeLaTeX(s string) string {
	if isPlain(s) {
		return s
	}
	var escaped strings.Builder
	var previous rune
	for _, r := range norm.NFC.String(s) {
		switch {
		case strings.ContainsRune("#$%&_{}", r):
			escaped.WriteString(`\` + string(r))
		case latexCommands[r] != "":
			escaped.WriteString(`\` + latexCommands[r] + "{}")
		case r == '[' || r == '*' || r == previous && (r == '-' || r == '\''):
			// After \\ the first two would be its options; the others form ligatures.
			escaped.WriteString("{" + string(r) + "}")
		case r <= unicode.MaxASCII || strings.ContainsRune(pdfLaTeXRunes, r):
			escaped.WriteRune(r)
		default:
			// XeLaTeX and LuaLaTeX take any character; pdfLaTeX would stop.
			fmt.Fprintf(&escaped, `{\ifdefined\Umathcode %c\else(%U)\fi}`, r, r)
		}
		previous = r
	}
	return escaped.String()
}

var latexCommands = map[rune]string{
	'\\': "textbackslash", '~': "textasciitilde", '^': "textasciicircum", '`': "textasciigrave",
	'<': "textless", '>': "textgreater", '|': "textbar",
}
