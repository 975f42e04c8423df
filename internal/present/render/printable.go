package render

import (
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Printable returns text that stays on one line and cannot steer a terminal.
// White space becomes a blank; control characters, marks that reverse the
// writing direction, and invalid bytes become U+FFFD.
func Printable(s string) string { return strings.Map(printable, s) }

// Defused returns a writer that keeps lines and tabs, and treats the rest as Printable does.
func Defused(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return printable(r)
	}))
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}
