package figure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"whichnorm/internal/present/render"
)

// Format is a kind of image file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = ".svg"
	PDF Format = ".pdf"
	PNG Format = ".png"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format != SVG && format != PDF && format != PNG {
		return "", errors.New("the name must end in .svg, .pdf or .png")
	}
	return format, nil
}

// ErrEmpty says that no row has the values that the figure shows.
var ErrEmpty = errors.New("no row has values to draw")

const mostPanels = 300

// An Image is a drawn figure.
type Image struct {
	Bytes []byte
	// Spelled is set if a PDF or PNG gives characters that its font lacks by their numbers.
	Spelled bool
}

// Draw draws a table. The table's title names the image, but is not shown in it. An
// SVG has no ids, styles or links, so a page can hold several as they are.
func (s *Spec) Draw(ctx context.Context, table *render.Table, format Format) (Image, error) {
	page, err := s.layOut(ctx, table, format)
	if err != nil {
		return Image{}, err
	}
	write := map[Format]func(*sheet, io.Writer) error{SVG: writeSVG, PDF: writePDF, PNG: writePNG}[format]
	var out bytes.Buffer
	err = write(page, &out)
	return Image{out.Bytes(), page.spelled}, err
}

func (s *Spec) layOut(ctx context.Context, table *render.Table, format Format) (*sheet, error) {
	if len(table.Rows) == 0 {
		return nil, ErrEmpty
	}
	rows := &reader{Table: table}
	page := &sheet{title: table.Title, ownFont: format != SVG, bottom: -margin}
	note := rows.template(s.Note)(table.Rows[0])
	draw := drawCharts
	switch s.Mark {
	case markRanks:
		draw = drawRanks
	case markDendrogram:
		draw = drawDendrograms
	}
	if err := draw(ctx, page, s, rows); rows.err != nil {
		return nil, rows.err
	} else if err != nil {
		return nil, err
	}
	page.paragraph(note)
	page.bottom -= margin
	return page, nil
}

func checkPanels(n int) error {
	if n > mostPanels {
		return fmt.Errorf("the figure would have %d panels, and %d is the most; choose fewer rows", n, mostPanels)
	}
	return nil
}
