package figure

import (
	"image"
	"image/png"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
)

const (
	pixelsPerPoint = 2.5    // 180 to the inch.
	mostPixelsDown = 30_000 // Viewers refuse much more.
)

// writePNG uses the library behind gonum's PNG writer directly, which can draw round
// dots and set level text without resampling each letter.
func writePNG(page *sheet, w io.Writer) error {
	zoom := min(pixelsPerPoint, mostPixelsDown/float64(-page.bottom))
	pixel := func(p vg.Point) (x, y float64) { return zoom * float64(p.X), zoom * float64(-p.Y) }
	across, down := pixel(at(page.width, page.bottom))
	canvas := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(across)), int(math.Ceil(down))))
	c := gg.NewContextForRGBA(canvas)
	c.SetRGB(1, 1, 1)
	c.Clear()
	for _, s := range page.shapes {
		c.SetColor(s.color)
		c.SetDash(floats.ScaleTo(make([]float64, len(s.dashes)), zoom, s.dashes)...)
		c.SetLineWidth(zoom * float64(s.width))
		for _, part := range s.parts {
			for _, p := range part {
				c.LineTo(pixel(p))
			}
			switch x, y := pixel(part[0]); {
			case len(part) == 1:
				c.DrawRegularPolygon(16, x, y, zoom*float64(s.width)/2, 0)
				c.Fill()
			case s.width == 0:
				c.Fill()
			default:
				c.Stroke()
			}
		}
	}
	faces := make(map[vg.Length]font.Face)
	for _, l := range page.labels {
		if faces[l.size] == nil {
			face, err := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(l.size), DPI: 72 * zoom})
			if err != nil {
				return err
			}
			faces[l.size] = face
		}
		x, y := pixel(l.start())
		x, y = math.Round(x), math.Round(y)
		if !l.upright {
			(&font.Drawer{Dst: canvas, Src: image.NewUniform(l.color), Face: faces[l.size], Dot: fixed.P(int(x), int(y))}).DrawString(l.text)
			continue
		}
		c.SetFontFace(faces[l.size])
		c.SetColor(l.color)
		c.RotateAbout(-math.Pi/2, x, y)
		c.DrawString(l.text, x, y)
		c.Identity()
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas)
}
