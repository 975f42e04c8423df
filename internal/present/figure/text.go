package figure

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"whichnorm/internal/sys/lists"
)

const (
	textSize   vg.Length = 10
	smallSize  vg.Length = 9
	lineHeight vg.Length = 13
	// Shares of the size, above and below the baseline.
	ascent, descent = 0.85, 0.15
	// More characters than any line has room for.
	mostRunes = 200
)

// typeface has the widths of Arial and Helvetica, which an SVG's viewer may use.
var typeface = sync.OnceValue(func() *sfnt.Font {
	face, _ := sfnt.Parse(liberationsansregular.TTF) // It is part of the program.
	return face
})

var advances sync.Map // By rune.

// advance returns a character's width as a share of the size, and whether the font
// can set it. Right-to-left scripts would come out reversed.
func advance(r rune) (share vg.Length, known bool) {
	cached, found := advances.Load(r)
	if !found {
		cached = vg.Length(-1)
		if glyph, _ := typeface().GlyphIndex(nil, r); glyph != 0 && !unicode.Is(unicode.Hebrew, r) {
			w, _ := typeface().GlyphAdvance(nil, glyph, fixed.I(1000), 0)
			cached = vg.Length(w) / 64 / 1000
		}
		advances.Store(r, cached)
	}
	if share = cached.(vg.Length); share >= 0 {
		return share, true
	} else if unicode.Is(unicode.So, r) {
		return 1.3, false // Emoji are wider than the square of a Chinese character.
	}
	return 1, false
}

func textWidth(line string, size vg.Length) (w vg.Length) {
	for _, r := range line {
		share, _ := advance(r)
		w += share * size
	}
	return w
}

// fit makes any text into one line of at most that width. It cuts from the middle,
// since long names tend to differ at their ends.
func (s *sheet) fit(name string, size, room vg.Length) string {
	runes := []rune(strings.Join(strings.Fields(name), " "))
	if len(runes) > mostRunes {
		runes = append(runes[:mostRunes/2], runes[len(runes)-mostRunes/2:]...)
	}
	letters := make([]string, len(runes))
	for i, r := range runes {
		letters[i] = string(r)
		if _, known := advance(r); !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) || s.ownFont && !known {
			letters[i] = fmt.Sprintf("[%X]", r)
			s.spelled = s.spelled || unicode.IsGraphic(r)
		}
	}
	if whole := strings.Join(letters, ""); textWidth(whole, size) <= room {
		return whole
	}
	room -= textWidth("…", size)
	head, tail := 0, len(letters)
	for head < tail {
		next, cursor, step := letters[head], &head, 1
		if head > len(letters)-tail {
			next, cursor, step = letters[tail-1], &tail, -1
		}
		if room -= textWidth(next, size); room < 0 {
			break
		}
		*cursor += step
	}
	return strings.Join(letters[:head], "") + "…" + strings.Join(letters[tail:], "")
}

// fitApart fits names so that different ones stay different. Where two would be cut alike,
// each starts shortly before the place where they part.
func (s *sheet) fitApart(names []string, room vg.Length) []string {
	fitted := lists.Map(names, func(name string) string { return s.fit(name, smallSize, room) })
	apart := slices.Clone(fitted)
	for i, name := range names {
		own, parting := []rune(name), 0
		for j, other := range names {
			shared := 0
			for theirs := []rune(other); fitted[i] == fitted[j] && other != name && shared < min(len(own), len(theirs)) && own[shared] == theirs[shared]; {
				shared++
			}
			parting = max(parting, shared)
		}
		if parting > 4 {
			apart[i] = s.fit("…"+string(own[parting-4:]), smallSize, room)
		}
	}
	return apart
}

// A label is a line of text. Its anchor is a share of the way along its baseline.
type label struct {
	text    string
	at      vg.Point
	size    vg.Length
	anchor  vg.Length
	upright bool // It reads upwards.
	color   color.NRGBA
}

const left, centre, right vg.Length = 0, 0.5, 1

// start returns where the baseline begins.
func (l label) start() vg.Point {
	before := l.anchor * textWidth(l.text, l.size)
	if l.upright {
		return at(l.at.X, l.at.Y-before)
	}
	return at(l.at.X-before, l.at.Y)
}

// write sets a fitted text, with the middle of its height at the point.
func (s *sheet) write(line string, middle vg.Point, size, anchor vg.Length) {
	s.place(label{text: line, at: middle, size: size, anchor: anchor, color: ink})
}

func (s *sheet) place(l label) {
	if drop := l.size * (ascent - 0.5); l.upright {
		l.at.X += drop
	} else {
		l.at.Y -= drop
	}
	if l.text != "" {
		s.labels = append(s.labels, l)
	}
}

// heading takes a line for a text, unless that is empty.
func (s *sheet) heading(name string) {
	if name != "" {
		s.write(s.fit(name, textSize, s.inner()), at(s.width/2, s.take(lineHeight+3).middle), textSize, centre)
	}
}

// paragraph takes as many lines as a note needs.
func (s *sheet) paragraph(note string) {
	words := strings.Fields(note)
	if len(words) > 0 {
		s.take(4)
	}
	for len(words) > 0 {
		line := s.fit(words[0], smallSize, s.inner())
		for words = words[1:]; len(words) > 0; words = words[1:] {
			longer := line + " " + s.fit(words[0], smallSize, s.inner())
			if textWidth(longer, smallSize) > s.inner() {
				break
			}
			line = longer
		}
		s.place(label{text: line, at: at(margin, s.take(lineHeight-1).middle), size: smallSize, color: faintInk})
	}
}

// tickText sets an axis's labels on a sheet. Unlike the library's own handler it
// keeps their anchors, so that they stay in place in a viewer's other font.
type tickText struct {
	text.Plain
	sheet *sheet
}

func (tickText) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: f.Size}
}

func (tickText) Box(line string, f font.Font) (w, height, depth vg.Length) {
	return textWidth(line, f.Size), ascent * f.Size, descent * f.Size
}

func (t tickText) Draw(_ vg.Canvas, line string, style text.Style, point vg.Point) {
	if style.YAlign == text.YTop {
		point.Y -= style.Font.Size/2 + 3
	} else if style.Rotation != 0 {
		point.Y -= 3
	} else {
		point.Y -= descent * style.Font.Size // The library adds it to a label of y.
	}
	t.sheet.place(label{line, point, style.Font.Size, -vg.Length(style.XAlign), style.Rotation != 0, ink})
}
