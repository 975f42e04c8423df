package figure

import (
	"fmt"
	"html"
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
)

// writeSVG writes paths in whole tenths of a point, each step from the last, which
// takes a fraction of the bytes of the library's writer.
func writeSVG(page *sheet, w io.Writer) error {
	title := strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, page.title)
	across, down := math.Ceil(float64(page.width)), math.Ceil(float64(-page.bottom))
	out := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%gpt" height="%gpt" viewBox="0 0 %[1]g %[2]g" role="img">
<title>%s</title>
<rect width="%[1]g" height="%[2]g" fill="#fff"/>
<g transform="scale(.1)" fill="none" stroke-linecap="round" stroke-linejoin="round">
`, across, down, html.EscapeString(title))
	for _, s := range page.shapes {
		out = appendShape(out, s)
	}
	out = fmt.Appendf(out, `</g>
<g font-family="'Liberation Sans',Arial,Helvetica,sans-serif" font-size="%g" fill="%s" text-anchor="middle">
`, smallSize, hexColor(ink))
	for _, l := range page.labels {
		out = appendLabel(out, l)
	}
	_, err := w.Write(append(out, "</g>\n</svg>\n"...))
	return err
}

func hexColor(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func tenths(l vg.Length) int64 { return int64(math.Round(float64(10 * l))) }

func appendShape(out []byte, s shape) []byte {
	if s.width == 0 {
		out = fmt.Appendf(out, `<path fill="%s"`, hexColor(s.color))
	} else {
		out = fmt.Appendf(out, `<path stroke="%s" stroke-width="%d"`, hexColor(s.color), tenths(s.width))
	}
	if s.color.A < 255 {
		out = fmt.Appendf(out, ` fill-opacity="%.2f"`, float64(s.color.A)/255)
	}
	if s.dashes != nil {
		lengths := make([]string, len(s.dashes))
		for i, dash := range s.dashes {
			lengths[i] = fmt.Sprint(tenths(vg.Length(dash)))
		}
		out = fmt.Appendf(out, ` stroke-dasharray="%s"`, strings.Join(lengths, " "))
	}
	out = append(out, ` d="`...)
	var x, y int64
	for _, part := range s.parts {
		out = append(out, 'm')
		for i, p := range part {
			for j, step := range [2]int64{tenths(p.X) - x, tenths(-p.Y) - y} {
				if step >= 0 && i+j > 0 {
					out = append(out, ' ')
				}
				out = strconv.AppendInt(out, step, 10)
			}
			x, y = tenths(p.X), tenths(-p.Y)
		}
		if len(part) == 1 {
			out = append(out, "h0"...)
		}
	}
	return append(out, "\"/>\n"...)
}

func appendLabel(out []byte, l label) []byte {
	x, y := float64(tenths(l.at.X))/10, float64(tenths(-l.at.Y))/10
	if l.upright {
		out = fmt.Appendf(out, `<text transform="translate(%g %g)rotate(-90)"`, x, y)
	} else {
		out = fmt.Appendf(out, `<text x="%g" y="%g"`, x, y)
	}
	switch l.anchor {
	case left:
		out = append(out, ` text-anchor="start"`...)
	case right:
		out = append(out, ` text-anchor="end"`...)
	}
	// A viewer's wider font would run long texts together. Other scripts' widths are guesses.
	guessed := func(r rune) bool { _, known := advance(r); return !known }
	if length := textWidth(l.text, l.size); length > 20 && !strings.ContainsFunc(l.text, guessed) {
		out = fmt.Appendf(out, ` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, length)
	}
	if l.size != smallSize {
		out = fmt.Appendf(out, ` font-size="%g"`, l.size)
	}
	if l.color != ink {
		out = fmt.Appendf(out, ` fill="%s"`, hexColor(l.color))
	}
	return fmt.Appendf(out, ">%s</text>\n", html.EscapeString(l.text))
}
