package figure

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is one panel with two axes.
type chart struct {
	title  string
	x, y   scale
	series []*series
}

// A series holds the rows of one layer that share a chart and a name.
type series struct {
	mark   string
	layer  int
	entry  *entry
	rows   []row
	locate func(*chart, row) point
	points []point
}

// A point holds positions on the scales. low and high are NaN without an interval.
type point struct{ x, y, low, high float64 }

// gather sorts the rows into charts and series. Layers with the same title and
// labels share a chart.
func gather(spec *Spec, rows *reader) (charts []*chart, key legend) {
	var byName ordered[chart]
	type place struct {
		chart *chart
		layer int
		name  string
	}
	found := make(map[place]*series)
	var adders []func(row)
	for i, layer := range spec.layers() {
		x, y, when := rows.text(layer.X.Column), rows.text(layer.Y.Column), rows.text(layer.When)
		low, high, spread := rows.number(layer.Y.Low), rows.number(layer.Y.High), rows.number(layer.Y.Spread)
		title, name := rows.template(layer.Panel), rows.template(layer.Series)
		xLabel := rows.template(cmp.Or(layer.X.Label, spec.X.Label, spec.X.Column))
		yLabel := rows.template(cmp.Or(layer.Y.Label, spec.Y.Label, spec.Y.Column))
		locate := func(c *chart, cells row) point {
			from, to := low(cells), high(cells)
			if layer.Y.Spread != "" {
				from, to = parseNumber(y(cells))-spread(cells), parseNumber(y(cells))+spread(cells)
			}
			return point{c.x.locate(x(cells)), c.y.locate(y(cells)), c.y.locateNumber(from), c.y.locateNumber(to)}
		}
		adders = append(adders, func(cells row) {
			xValue, yValue := x(cells), y(cells)
			if xValue == "" || yValue == "" || layer.When != "" && (when(cells) == "" || parseNumber(when(cells)) == 0) {
				return
			}
			c := byName.at(title(cells) + "\x00" + xLabel(cells) + "\x00" + yLabel(cells))
			if c.series == nil {
				c.title, c.x.Axis, c.y.Axis = title(cells), layer.X, layer.Y
				c.x.Label, c.y.Label = xLabel(cells), yLabel(cells)
				charts = append(charts, c)
			}
			where := place{c, i, name(cells)}
			if found[where] == nil {
				found[where] = &series{mark: layer.Mark, layer: i, entry: key.at(where.name), locate: locate}
				c.series = append(c.series, found[where])
			}
			found[where].rows = append(found[where].rows, cells)
			c.x.values, c.y.values = append(c.x.values, xValue), append(c.y.values, yValue)
		})
	}
	for _, cells := range rows.Rows {
		for _, add := range adders {
			add(cells)
		}
	}
	return charts, key
}

// settle places the points, and fits the scales to them.
func (c *chart) settle() {
	c.x.settle()
	c.y.settle()
	for _, s := range c.series {
		for _, cells := range s.rows {
			if p := s.locate(c, cells); finite(p.x) && finite(p.y) {
				s.points = append(s.points, p)
			}
		}
		if s.mark == markLine || s.mark == markHistogram {
			slices.SortStableFunc(s.points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
		}
		if s.mark == markHistogram && len(s.points) > 0 {
			c.y.hold(0)
			c.x.hold(s.points[0].x - s.binWidth()/2)
			c.x.hold(s.points[len(s.points)-1].x + s.binWidth()/2)
		}
		s.entry.rows += len(s.points)
		s.entry.line = s.entry.line || s.mark != markPoint
		s.entry.marker = s.entry.marker || s.marked()
	}
	c.x.pad()
	c.y.pad()
}

func drawCharts(ctx context.Context, page *sheet, spec *Spec, rows *reader) error {
	charts, key := gather(spec, rows)
	if len(charts) == 0 {
		return ErrEmpty
	} else if err := checkPanels(len(charts)); err != nil {
		return err
	}
	for _, c := range charts {
		c.settle()
	}
	key.assign()
	key.draw(page, rows.template(spec.Legend)(rows.Rows[0]))

	columns := 2
	if len(charts) > 8 || len(charts) == 3 {
		columns = 3
	}
	if columns = min(max(cmp.Or(spec.Columns, columns), 1), 4, len(charts)); page.width == pieceWidth {
		if columns, page.hasLegend = 1, len(charts) > 1 && len(page.labels) > 0; page.hasLegend {
			page.cut()
		}
	}
	cell := (page.inner()+gap)/vg.Length(columns) - gap
	size := at(cell, min(cell*0.62, 170))
	if spec.Equal {
		size.Y = min(cell-40, 340)
	} else if len(charts) == 1 {
		size.Y = min(250, cell*0.8)
	}
	for line := range slices.Chunk(charts, columns) {
		if err := ctx.Err(); err != nil {
			return err
		}
		drawLine(page, line, size, spec.Equal)
		page.cut()
	}
	return nil
}

const gap = 8 // Between charts.

// drawLine sets charts side by side. The size includes y's texts, but not x's.
func drawLine(page *sheet, charts []*chart, size vg.Point, equal bool) {
	cell, height := size.X, size.Y
	titles := page.bottom - lineHeight/2
	if slices.ContainsFunc(charts, func(c *chart) bool { return c.title != "" }) {
		page.take(lineHeight)
	}
	top := page.bottom - 3
	for i, c := range charts {
		from := margin + vg.Length(i)*(cell+gap)
		// A label that the chart to the left has is not repeated.
		named := i == 0 || c.y.Label != charts[i-1].y.Label
		frame := draw.Canvas{Canvas: page, Rectangle: vg.Rectangle{Min: at(from, top-height), Max: at(from+cell, top)}}
		if named {
			frame.Min.X += lineHeight + 2
		}
		p, frame := c.fitAxes(page, frame, equal)
		area := p.DataCanvas(frame)
		c.draw(page, p, area)
		p.Draw(frame)

		// A text is centred on the data, as far as the cell allows.
		across := func(name string, size, y vg.Length) {
			name = page.fit(name, size, cell)
			page.write(name, at(min(area.Center().X, from+cell-textWidth(name, size)/2), y), size, centre)
		}
		size := textSize
		if cell < page.inner()/3 {
			size = smallSize
		}
		across(c.title, size, titles)
		across(c.x.Label, size, frame.Min.Y-lineHeight/2-3)
		if named {
			name := page.fit(c.y.Label, size, height)
			page.place(label{name, at(from+size/2, top-height/2), size, centre, true, ink})
		}
		page.bottom = min(page.bottom, frame.Min.Y-lineHeight-10)
	}
}

// fitAxes returns the axes, and the frame grown downwards by the room for x's ticks.
// The ticks depend on the room for the data, which depends on the ticks, so that room
// shrinks until the two agree.
func (c *chart) fitAxes(page *sheet, frame draw.Canvas, equal bool) (*plot.Plot, draw.Canvas) {
	size, longest := frame.Size(), min(frame.Size().X/3, 100)
	for {
		p, grown, x, y := plot.New(), frame, c.x, c.y
		p.BackgroundColor = nil
		if equal && x.linear() && y.linear() {
			unit := math.Max((x.max-x.min)/float64(size.X), (y.max-y.min)/float64(size.Y))
			x.widen(unit * float64(size.X))
			y.widen(unit * float64(size.Y))
		}
		x.apply(page, &p.X, size.X, longest, true)
		y.apply(page, &p.Y, size.Y, longest, false)
		grown.Min.Y -= p.DataCanvas(frame).Min.Y - frame.Min.Y
		if ticks := p.X.Tick.Marker.Ticks(0, 0); len(ticks) > 0 && p.X.Tick.Label.Rotation == 0 {
			// The library makes room for the last label of x, but not for the first.
			area := p.DataCanvas(grown)
			start := area.X(p.X.Norm(ticks[0].Value)) - textWidth(ticks[0].Label, smallSize)/2
			grown.Min.X += max(frame.Min.X-start, 0)
		}
		room := p.DataCanvas(grown).Size()
		if !(room.X < size.X-0.5 || room.Y < size.Y-0.5) || min(size.X, size.Y) < 10 {
			return p, grown
		}
		size = at(min(size.X, room.X), min(size.Y, room.Y))
	}
}
