package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Lengths are in points. The width is that of a paper's text.
const (
	width  vg.Length = 480
	margin vg.Length = 8
	inner            = width - 2*margin
)

// A sheet records what is drawn, for the writers of the three formats. It grows
// downwards from y = 0, so that its height need not be known beforehand.
type sheet struct {
	vg.Canvas // Nil: axes need only the methods below.

	title            string
	bottom           vg.Length
	shapes           []shape
	labels           []label // Above all shapes.
	ownFont, spelled bool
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
