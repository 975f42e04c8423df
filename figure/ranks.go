package figure

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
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
			drawn = true
		}
	}
	if !drawn {
		return ErrEmpty
	}
	return ctx.Err()
}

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
	names, side := make([]string, n), vg.Length(0)
	for i, m := range d.methods {
		names[i] = page.fit(m.name, smallSize, 125) + " (" + strconv.FormatFloat(m.rank, 'f', 2, 64) + ")"
		side = max(side, textWidth(names[i], smallSize)+10)
	}
	side = min(side, inner/2-40)
	from, to := margin+side, width-margin-side
	best, worst := max(float64(n), d.methods[0].rank, 2), min(1, d.methods[n-1].rank)
	x := func(rank float64) vg.Length { return from + (to-from)*vg.Length((best-rank)/(best-worst)) }

	y := page.take(lineHeight).middle
	page.write(page.fit(axisLabel, smallSize, inner), at(width/2, y), smallSize, centre)
	axis := drawRuler(page, worst, best, true, x)
	page.take(3)
	bars := d.layBars(page, x)
	top := page.take(lineHeight*vg.Length((n+1)/2) + 2).top
	for i, m := range d.methods {
		line, end, anchor := i, from-4, right
		if i >= (n+1)/2 {
			line, end, anchor = n-1-i, to+4, left
		}
		y := top - lineHeight*(vg.Length(line)+0.5)
		leader := pen{color: rgb(0x888888), width: 0.6}
		if own, isNorm := normStyle(m.name); isNorm {
			leader = own.line()
		}
		page.add(leader, at(x(m.rank), axis), at(x(m.rank), y), at(end, y))
		page.write(names[i], at(end+3-6*anchor, y), smallSize, anchor)
	}
	for _, bar := range bars {
		page.add(pen{color: ink, width: 2.4}, bar...)
	}
	if finite(d.critical) && d.critical > 0 {
		y, name := page.take(lineHeight).middle, "critical difference "+shortNumber(d.critical, 3)
		end := from - 6
		if d.critical <= best-worst { // A longer one is given in words alone.
			end = x(best - d.critical)
			page.add(pen{color: ink, width: 0.8}, at(from, y+3), at(from, y-3), at(from, y), at(end, y), at(end, y+3), at(end, y-3))
		}
		if end+6+textWidth(name, smallSize) > width-margin {
			y, end = page.take(lineHeight).middle, from-6
		}
		page.write(name, at(end+6, y), smallSize, left)
	}
	page.take(8)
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
