package render

import (
	"fmt"
	"slices"
	"strings"
)

// Format is a way to write a table. A *Format serves as the value of a flag.
type Format uint8

// The formats. The zero Format is Terminal.
const (
	Terminal Format = iota
	CSV
	JSON
	Markdown
	LaTeX
)

// FormatNames returns the names that Set reads, indexed by Format.
func FormatNames() []string { return []string{"table", "csv", "json", "markdown", "latex"} }

func (f Format) String() string { return FormatNames()[f] }

// Set reads a format's name, in any letter case.
func (f *Format) Set(name string) error {
	i := slices.Index(FormatNames(), strings.ToLower(name))
	if i < 0 {
		return fmt.Errorf("%q is not a format; use one of %s", name, strings.Join(FormatNames(), ", "))
	}
	*f = Format(i)
	return nil
}

func (Format) Type() string { return "format" }

// Extension returns the usual end of a file's name, with its dot.
func (f Format) Extension() string { return [...]string{".txt", ".csv", ".json", ".md", ".tex"}[f] }

// ForPrograms tells CSV and JSON, which are exact and hold rows alone, from the
// formats that are rounded for reading.
func (f Format) ForPrograms() bool { return f == CSV || f == JSON }
