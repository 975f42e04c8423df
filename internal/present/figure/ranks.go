package figure

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"whichnorm/internal/sys/lists"
)

// drawRanks draws a critical-difference diagram (Demšar 2006) for each panel, with
// the best method on the left.
func drawRanks(ctx context.Context, page *sheet, spec *Spec, rows *reader) error {
	method, rank := rows.text("method"), rows.number("mean_rank")
	barTo, critical := rows.number("bar_to"), rows.number("critical_difference")
	panels := rows.groups(spec.Panel)
	if err := checkPanels(len(panels.names)); err != nil {
		return err
	}
	drawn := false
	for _, title := range panels.names {
		var d rankDiagram
		for _, cells := range *panels.at(title) {
			if finite(rank(cells)) {
				d.methods = append(d.methods, rankedMethod{method(cells), rank(cells), barTo(cells)})
				d.critical = critical(cells)
			}
		}
		if len(d.methods) > 0 {
			page.heading(title)
			d.draw(page, rows.template(cmp.Or(spec.X.Label, "mean rank"))(rows.Rows[0]))
			page.cut()
			drawn = true
		}
	}
	if !drawn {
		return ErrEmpty
	}
	return ctx.Err()
}

// mostLeaders is the number of methods whose lines to the axis the eye can follow.
const mostLeaders = 24

// shortestAxis is the least room between the two columns of names.
const shortestAxis = 110

var (
	leaderPen = pen{color: rgb(0x888888), width: 0.6}
	barPen    = pen{color: ink, width: 2.4}
)

type rankedMethod struct {
	name        string
	rank, barTo float64
}

type rankDiagram struct {
	methods  []rankedMethod
	critical float64
}

func (d rankDiagram) draw(page *sheet, axisLabel string) {
	slices.SortStableFunc(d.methods, func(a, b rankedMethod) int { return cmp.Compare(b.rank, a.rank) })
	n := len(d.methods)
	names, side := page.fitApart(lists.Map(d.methods, func(m rankedMethod) string { return m.name }), 125), vg.Length(0)
	for i, m := range d.methods {
		names[i] += " (" + page.fit(strconv.FormatFloat(m.rank, 'f', 2, 64), smallSize, 40) + ")"
		side = max(side, textWidth(names[i], smallSize)+10)
	}
	from, to := margin+side, page.width-margin-side
	inRows := n > mostLeaders || to-from < shortestAxis
	if inRows {
		to = page.width - margin - 12
	}
	best, worst := max(float64(n), d.methods[0].rank, 2), min(1, d.methods[n-1].rank)
	x := func(rank float64) vg.Length { return from + (to-from)*vg.Length((best-rank)/(best-worst)) }

	y := page.take(lineHeight).middle
	page.write(page.fit(axisLabel, smallSize, page.inner()/2), at((from+to)/2, y), smallSize, centre)
	axis := drawRuler(page, worst, best, true, x)
	page.take(3)
	if inRows {
		d.drawRows(page, names, x, from, to)
	} else {
		d.drawLeaders(page, names, x, from, to, axis)
	}
	if finite(d.critical) && d.critical > 0 {
		y, name := page.take(lineHeight).middle, "critical difference "+shortNumber(d.critical, 3)
		end := from - 6
		if d.critical <= best-worst { // A longer one is given in words alone.
			end = x(best - d.critical)
			page.add(pen{color: ink, width: 0.8}, at(from, y+3), at(from, y-3), at(from, y), at(end, y), at(end, y+3), at(end, y-3))
		}
		if end+6+textWidth(name, smallSize) > page.width-margin {
			y, end = page.take(lineHeight).middle, min(from, page.width-margin-textWidth(name, smallSize))-6
		}
		page.write(name, at(end+6, y), smallSize, left)
	}
	page.take(8)
}

// drawLeaders joins each method's place on the axis to its name at the side.
func (d rankDiagram) drawLeaders(page *sheet, names []string, x func(float64) vg.Length, from, to, axis vg.Length) {
	n := len(names)
	bars := d.layBars(page, x)
	top := page.take(lineHeight*vg.Length((n+1)/2) + 2).top
	for i, m := range d.methods {
		line, end, anchor := i, from-4, right
		if i >= (n+1)/2 {
			line, end, anchor = n-1-i, to+4, left
		}
		y := top - lineHeight*(vg.Length(line)+0.5)
		leader := leaderPen
		if own, isNorm := normStyle(m.name); isNorm {
			leader = own.line()
		}
		page.add(leader, at(x(m.rank), axis), at(x(m.rank), y), at(end, y))
		page.write(names[i], at(end+3-6*anchor, y), smallSize, anchor)
	}
	for _, bar := range bars {
		page.add(barPen, bar...)
	}
}

// drawRows gives each method a row and a dot. A bar lies in the row of its best
// method, and a line drops from its end to the dot of its worst.
func (d rankDiagram) drawRows(page *sheet, names []string, x func(float64) vg.Length, from, to vg.Length) {
	dots := make([]vg.Point, len(names))
	for i, m := range d.methods {
		dots[i] = at(x(m.rank), page.take(lineHeight-2).middle)
		page.add(gridPen, at(from-2, dots[i].Y), at(to, dots[i].Y))
		page.write(names[i], at(from-6, dots[i].Y), smallSize, right)
	}
	for i, m := range d.methods {
		last := i
		for last+1 < len(dots) && d.methods[last+1].rank >= m.barTo {
			last++
		}
		if last > i {
			page.add(leaderPen, at(dots[last].X, dots[i].Y), dots[last])
			page.add(barPen, dots[i], at(dots[last].X, dots[i].Y))
		}
	}
	for _, dot := range dots {
		style(0).mark(page, dot, 2.4)
	}
	page.take(4)
}

// layBars puts each bar on the first level that has room for it.
func (d rankDiagram) layBars(page *sheet, x func(float64) vg.Length) (bars [][]vg.Point) {
	const spacing, overhang = 5, 2
	var ends []vg.Length
	for _, m := range d.methods {
		if !(m.barTo <= m.rank) {
			continue
		}
		from, to := x(m.rank)-overhang, x(max(m.barTo, d.methods[len(d.methods)-1].rank))+overhang
		level := slices.IndexFunc(ends, func(end vg.Length) bool { return end+8 < from })
		if level < 0 {
			level, ends = len(ends), append(ends, 0)
		}
		ends[level] = to
		y := page.bottom - spacing*(vg.Length(level)+0.5)
		bars = append(bars, []vg.Point{at(from, y), at(to, y)})
	}
	page.take(spacing * vg.Length(len(ends)))
	return bars
}

// drawRuler takes a line for an axis with its numbers above it, and returns its height.
func drawRuler(page *sheet, low, high float64, whole bool, x func(float64) vg.Length) vg.Length {
	y := page.take(lineHeight + 3).bottom
	page.add(axisPen, at(x(low), y), at(x(high), y))
	room := max(x(high)-x(low), x(low)-x(high))
	if !whole {
		room /= 2 // Fractions are longer.
	}
	for _, tick := range roundTicks(low, high, min(float64(room)/28, 10), whole) {
		page.add(axisPen, at(x(tick.Value), y), at(x(tick.Value), y+3))
		page.write(tick.Label, at(x(tick.Value), y+4+smallSize/2), smallSize, centre)
	}
	return y
}
