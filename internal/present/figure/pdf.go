package figure

import (
	"bytes"
	"io"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
)

// writePDF uses the library behind gonum's PDF writer directly. That writer knows only
// Western European letters, embeds the whole font and stamps the time.
func writePDF(page *sheet, w io.Writer) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: float64(page.width), Ht: float64(-page.bottom)}})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF)) // It writes to them.
	doc.AddPage()
	doc.SetLineCapStyle("round")
	doc.SetLineJoinStyle("round")
	for _, s := range page.shapes {
		r, g, b := int(s.color.R), int(s.color.G), int(s.color.B)
		doc.SetAlpha(float64(s.color.A)/255, "Normal")
		paint := "F"
		if s.width == 0 {
			doc.SetFillColor(r, g, b)
		} else {
			paint = "D"
			doc.SetDrawColor(r, g, b)
			doc.SetLineWidth(float64(s.width))
			doc.SetDashPattern(s.dashes, 0)
		}
		for _, part := range s.parts {
			doc.MoveTo(float64(part[0].X), float64(-part[0].Y))
			for _, p := range part[min(1, len(part)-1):] { // A dot is a line to itself.
				doc.LineTo(float64(p.X), float64(-p.Y))
			}
		}
		doc.DrawPath(paint)
	}
	doc.SetAlpha(1, "Normal")
	for _, l := range page.labels {
		doc.SetFont("LiberationSans", "", float64(l.size))
		doc.SetTextColor(int(l.color.R), int(l.color.G), int(l.color.B))
		x, y := float64(l.start().X), float64(-l.start().Y)
		doc.TransformBegin()
		if l.upright {
			doc.TransformRotate(90, x, y)
		}
		doc.Text(x, y, l.text)
		doc.TransformEnd()
	}
	return doc.Output(w)
}
