package study

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"whichnorm/internal/ingest/table"
)

// Layout settles what a file leaves open. What is unset is detected.
type Layout struct {
	Sep     Separator   `toml:"sep"`
	Decimal DecimalMark `toml:"decimal"`
	Header  HasHeader   `toml:"header"`
	Sheet   Column      `toml:"sheet"`

	Encoding Encoding `toml:"encoding"`
	Missing  []string `toml:"missing"`

	KeepSparse bool `toml:"-"` // Every analysis of the file takes sparse rows.
	KeepNarrow bool `toml:"-"` // They take cells of float32 or bytes, too.
}

// Options returns the layout as the reader takes it.
func (l Layout) Options() table.Options {
	return table.Options{
		Separator: l.Sep.mark, Decimal: l.Decimal.mark, Header: l.Header.header, Sheet: l.Sheet.text,
		Encoding: l.Encoding.name, Missing: rising(l.Missing), KeepSparse: l.KeepSparse, KeepNarrow: l.KeepNarrow,
	}
}

// Encoding says how a text's characters are stored.
type Encoding struct{ name string }

// UnmarshalText reads any name that web browsers know.
func (e *Encoding) UnmarshalText(text []byte) error {
	if _, err := htmlindex.Get(string(text)); err != nil {
		return fmt.Errorf("%q is no known encoding; use a name such as utf-8, utf-16le, windows-1250, latin2, macintosh, shift_jis or gbk", text)
	}
	e.name = string(text)
	return nil
}

// Separator is what stands between cells.
type Separator struct{ mark byte }

// UnmarshalText reads one character, or its name.
func (s *Separator) UnmarshalText(text []byte) error {
	named := map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "pipe": '|', "space": table.Whitespace, "whitespace": table.Whitespace, " ": table.Whitespace}
	if s.mark = named[strings.ToLower(string(text))]; s.mark != 0 {
		return nil
	}
	if len(text) != 1 || strings.ContainsAny(string(text), "\"\r\n\x00") {
		return fmt.Errorf("%q is no separator; use one character, or comma, semicolon, tab, pipe or space", text)
	}
	s.mark = text[0]
	return nil
}

// DecimalMark is a point or a comma.
type DecimalMark struct{ mark byte }

// UnmarshalText reads the character, or its name.
func (d *DecimalMark) UnmarshalText(text []byte) error {
	if d.mark = map[string]byte{".": '.', "point": '.', "dot": '.', ",": ',', "comma": ','}[strings.ToLower(string(text))]; d.mark == 0 {
		return fmt.Errorf("%q is no decimal mark; use point or comma", text)
	}
	return nil
}

// HasHeader says whether the first row names the columns.
type HasHeader struct{ header table.Header }

// UnmarshalText reads yes, no or auto.
func (h *HasHeader) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "yes", "true":
		h.header = table.WithHeader
	case "no", "false", "none":
		h.header = table.WithoutHeader
	case "auto":
		h.header = table.UnknownHeader
	default:
		return fmt.Errorf("%q does not say whether there is a header; use yes or no", text)
	}
	return nil
}

// Column names a column or a sheet, or gives its number from 1.
type Column struct{ text string }

// UnmarshalText reads a name or a number.
func (c *Column) UnmarshalText(text []byte) error {
	if c.text = string(text); strings.TrimSpace(c.text) == "" {
		return errors.New("the name is empty; give a name, or a number from 1")
	}
	return nil
}

// String returns the name or number as it was given, or "" if it was not.
func (c Column) String() string { return c.text }

// columnSet sorts columns, so that reordering a list reruns nothing.
func columnSet(columns []Column) []string {
	var names []string
	for _, column := range columns {
		names = append(names, column.text)
	}
	return rising(names)
}
