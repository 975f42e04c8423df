package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	ink      = rgb(0x222222)
	faintInk = rgb(0x555555)
	axisPen  = pen{color: faintInk, width: 0.6}
	gridPen  = pen{color: rgb(0xe8e8e8), width: 0.5}
)

// palette is Okabe and Ito's, with grey in place of the yellow that white paper hides.
// Each of the eight usual norms owns a colour.
var palette = [...]struct {
	hex  uint32
	norm string
}{
	{0x0072b2, "l2"}, {0xd55e00, "l1"}, {0x009e73, "l10"}, {0xe69f00, "l0.5"},
	{0xcc79a7, "l0.1"}, {0x56b4e9, "l4"}, {0x000000, "linf"}, {0x999999, "l0.01"},
}

// markers holds the corners of shapes of about equal area. The first is a dot.
var markers = [...][]vg.Point{
	nil,
	{{X: -.9, Y: -.9}, {X: .9, Y: -.9}, {X: .9, Y: .9}, {X: -.9, Y: .9}},
	{{X: -1.3, Y: -.9}, {X: 1.3, Y: -.9}, {X: 0, Y: 1.4}},
	{{X: -1.3, Y: 0}, {X: 0, Y: -1.3}, {X: 1.3, Y: 0}, {X: 0, Y: 1.3}},
	{{X: 1.3, Y: .9}, {X: -1.3, Y: .9}, {X: 0, Y: -1.4}},
	{{X: -.9, Y: 1.3}, {X: -.9, Y: -1.3}, {X: 1.4, Y: 0}},
}

var dashes = [len(markers)][]float64{nil, {4, 3}, {0.5, 2.5}, {6, 3, 0.5, 3}, {9, 4}, {2, 5}}

// mostStyles is the number of series that can be told apart.
const mostStyles = len(palette) * len(markers)

// A style is the look of a series. After each round of the colours, every colour
// gets another marker and the lines another dash.
type style int

// Series past mostStyles share one faint style.
const otherStyle style = -1

func (s style) color() color.NRGBA {
	if s == otherStyle {
		return rgb(0xcccccc)
	}
	return rgb(palette[int(s)%len(palette)].hex)
}

func (s style) tint() pen {
	faint := s.color()
	faint.A = 32
	return pen{color: faint}
}

func (s style) line() pen { return pen{s.color(), 1.3, dashes[int(s)/len(palette)]} }

func (s style) mark(page *sheet, centre vg.Point, radius vg.Length) {
	corners := markers[(max(int(s), 0)%len(palette)+int(s)/len(palette))%len(markers)]
	if corners == nil {
		page.add(pen{color: s.color(), width: 2 * radius}, centre)
		return
	}
	points := make([]vg.Point, len(corners))
	for i, corner := range corners {
		points[i] = centre.Add(corner.Scale(radius))
	}
	page.add(pen{color: s.color()}, points...)
}

func normStyle(name string) (style, bool) {
	for i, entry := range palette {
		if entry.norm == name {
			return style(i), true
		}
	}
	return 0, false
}

// An entry is a series in the legend.
type entry struct {
	style        style
	rows         int
	line, marker bool
}

type legend struct{ ordered[entry] }

// assign gives norms their own styles, and the rest those that follow. Beside a
// norm, nothing else takes the plain colour of one. The smallest series go without
// if the styles run out.
func (l *legend) assign() {
	if !slices.ContainsFunc(l.names, func(name string) bool { return !finite(parseNumber(name)) }) {
		slices.SortStableFunc(l.names, byNumber)
	}
	next := style(0)
	var others []*entry
	for _, name := range l.names {
		if own, isNorm := normStyle(name); isNorm {
			l.at(name).style, next = own, style(len(palette))
		} else {
			others = append(others, l.at(name))
		}
	}
	if len(others) > mostStyles-int(next) {
		slices.SortStableFunc(others, func(a, b *entry) int { return cmp.Compare(b.rows, a.rows) })
	}
	for _, e := range others {
		if e.style = next; int(next) >= mostStyles {
			e.style = otherStyle
		}
		next++
	}
}

// draw takes lines of its own, so it covers nothing.
func (l *legend) draw(page *sheet, title string) {
	if len(l.names) == 0 || len(l.names) == 1 && l.names[0] == "" {
		return
	}
	const sample = 20
	x, y := margin, page.take(lineHeight).middle
	if title = page.fit(title, smallSize, page.inner()/2); title != "" {
		page.write(title+":", at(x, y), smallSize, left)
		x += textWidth(title, smallSize) + gap
	}
	put := func(name string, e entry) {
		name = page.fit(name, smallSize, page.inner()-sample-4)
		reach := vg.Length(sample / 2)
		if e.line {
			reach = sample
		}
		if x+reach+4+textWidth(name, smallSize) > page.width-margin {
			x, y = margin, page.take(lineHeight).middle
		}
		if e.line {
			page.add(e.style.line(), at(x, y), at(x+reach, y))
		}
		if e.marker {
			e.style.mark(page, at(x+reach/2, y), 2.6)
		}
		page.write(name, at(x+reach+4, y), smallSize, left)
		x += reach + 4 + textWidth(name, smallSize) + gap
	}
	others := 0
	for _, name := range l.names {
		if e := l.at(name); e.style == otherStyle {
			others++
		} else {
			put(cmp.Or(name, "(none)"), *e)
		}
	}
	if others > 0 {
		put(fmt.Sprintf("%d more", others), entry{style: otherStyle, marker: true})
	}
	page.take(4)
}
