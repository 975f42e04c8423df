package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Lengths are in points.
const (
	paperWidth vg.Length = 480 // That of a paper's text.
	// pieceWidth keeps labels above 10 px on a phone, and above 7 pt two abreast on A4.
	pieceWidth vg.Length = 280
	margin     vg.Length = 8
)

// A sheet records what is drawn, for the writers of the three formats. It grows
// downwards from y = 0, so that its height need not be known beforehand.
type sheet struct {
	vg.Canvas // Nil: axes need only the methods below.

	title            string
	width, bottom    vg.Length
	shapes           []shape
	labels           []label // Above all shapes.
	ownFont, spelled bool
	// A sheet of pieceWidth is cut after its legend and after each panel.
	pieces    []*sheet
	hasLegend bool
}

func (s *sheet) inner() vg.Length { return s.width - 2*margin }

// cut makes what has been drawn on a sheet for a page a piece of its own.
func (s *sheet) cut() {
	if s.width == pieceWidth && len(s.labels) > 0 {
		s.pieces = append(s.pieces, &sheet{title: s.title, width: s.width, bottom: s.bottom, shapes: s.shapes, labels: s.labels})
		s.shapes, s.labels, s.bottom = nil, nil, -margin
	}
}

// A pen of width 0 fills.
type pen struct {
	color  color.NRGBA
	width  vg.Length
	dashes []float64
}

// A shape holds lines or polygons. A line of one point is a round dot.
type shape struct {
	pen
	parts [][]vg.Point
}

func (s *sheet) add(p pen, points ...vg.Point) {
	if len(points) == 0 {
		return
	}
	if n := len(s.shapes); n > 0 {
		if last := &s.shapes[n-1]; last.color == p.color && last.width == p.width && slices.Equal(last.dashes, p.dashes) {
			last.parts = append(last.parts, points)
			return
		}
	}
	s.shapes = append(s.shapes, shape{p, [][]vg.Point{points}})
}

type strip struct{ top, middle, bottom vg.Length }

// take lengthens the sheet.
func (s *sheet) take(height vg.Length) strip {
	s.bottom -= height
	return strip{s.bottom + height, s.bottom + height/2, s.bottom}
}

func at(x, y vg.Length) vg.Point { return vg.Point{X: x, Y: y} }

// The library strokes only axes, which all take axisPen.
func (*sheet) SetLineWidth(vg.Length)             {}
func (*sheet) SetLineDash([]vg.Length, vg.Length) {}
func (*sheet) SetColor(color.Color)               {}

// Stroke takes the straight lines of an axis.
func (s *sheet) Stroke(path vg.Path) {
	points := make([]vg.Point, len(path))
	for i, step := range path {
		points[i] = step.Pos
	}
	s.add(axisPen, points...)
}
