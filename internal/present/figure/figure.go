package figure

import (
	"bytes"
	"cmp"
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

// Draw draws a table. The table's title names the image, but is not shown in it.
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

// Pieces is a figure for a web page, whose panels can flow over rows and sheets. Each is an
// SVG with no ids, styles or links, so a page can hold several as they are.
type Pieces struct {
	Legend []byte // Nil unless several panels share one.
	Panels [][]byte
	Note   string
}

// DrawPieces is Draw for a web page.
func (s *Spec) DrawPieces(ctx context.Context, table *render.Table) (p Pieces, err error) {
	page := &sheet{width: pieceWidth}
	if p.Note, err = s.fill(ctx, table, page); err != nil {
		return p, err
	}
	for _, piece := range page.pieces {
		var out bytes.Buffer
		if err := writeSVG(piece, &out); err != nil {
			return p, err
		}
		p.Panels = append(p.Panels, out.Bytes())
	}
	if page.hasLegend {
		p.Legend, p.Panels = p.Panels[0], p.Panels[1:]
	}
	return p, nil
}

func (s *Spec) layOut(ctx context.Context, table *render.Table, format Format) (*sheet, error) {
	page := &sheet{width: paperWidth, ownFont: format != SVG}
	note, err := s.fill(ctx, table, page)
	page.paragraph(note)
	page.bottom -= margin
	return page, err
}

// fill draws the panels on an empty sheet, and returns the note that goes below them.
func (s *Spec) fill(ctx context.Context, table *render.Table, page *sheet) (note string, err error) {
	if len(table.Rows) == 0 {
		return "", ErrEmpty
	}
	rows := &reader{Table: table}
	page.title, page.bottom = table.Title, -margin
	note = rows.template(s.Note)(table.Rows[0])
	draw := drawCharts
	switch s.Mark {
	case markRanks:
		draw = drawRanks
	case markDendrogram:
		draw = drawDendrograms
	}
	err = draw(ctx, page, s, rows)
	return note, cmp.Or(rows.err, err)
}

func checkPanels(n int) error {
	if n > mostPanels {
		return fmt.Errorf("the figure would have %d panels, and %d is the most; choose fewer rows", n, mostPanels)
	}
	return nil
}
