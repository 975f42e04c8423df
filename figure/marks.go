package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"whichnorm/internal/random"
)

const (
	mostMarkers = 25   // On a line.
	mostPoints  = 5000 // In a chart; more are thinned.
)

func (s *series) marked() bool {
	return s.mark == markPoint || s.mark == markLine && len(s.points) <= mostMarkers
}

// binWidth is the least gap between the sorted points.
func (s *series) binWidth() float64 {
	least := math.Inf(1)
	for i := 1; i < len(s.points); i++ {
		if gap := s.points[i].x - s.points[i-1].x; gap > 0 {
			least = min(least, gap)
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return least
}

// draw puts the grid lowest, then areas, lines and markers.
func (c *chart) draw(page *sheet, p *plot.Plot, area draw.Canvas) {
	toX, toY := p.Transforms(&area)
	to := func(x, y float64) vg.Point { return at(toX(x), toY(y)) }
	for _, tick := range p.Y.Tick.Marker.Ticks(0, 0) {
		page.add(gridPen, to(p.X.Min, tick.Value), to(p.X.Max, tick.Value))
	}
	for _, s := range c.series {
		s.drawArea(page, to)
	}
	var scattered []*series
	total := 0
	for _, s := range c.series {
		switch s.mark {
		case markPoint:
			scattered, total = append(scattered, s), total+len(s.points)
		case markLine, markPath:
			line := make([]vg.Point, len(s.points))
			for i, p := range s.points {
				line[i] = to(p.x, p.y)
			}
			page.add(s.entry.style.line(), simplify(line)...)
			if s.marked() {
				s.drawMarkers(page, to, min(2.2, area.Size().X/80), len(s.points) == 1)
			}
		}
	}
	if total > mostPoints {
		thin(scattered, to)
	}
	dodge := c.x.steps != nil && sharePlace(scattered) // Series that share a step stand side by side.
	if !dodge {                                        // A small class is not buried under a large one.
		slices.SortStableFunc(scattered, func(a, b *series) int { return cmp.Or(a.layer-b.layer, len(b.points)-len(a.points)) })
	}
	radius := min(max(area.Size().X/vg.Length(6*math.Sqrt(float64(total))), 1.2), 2.8)
	for i, s := range scattered {
		shift := 0.0
		if dodge {
			shift = (float64(i) - float64(len(scattered)-1)/2) * min(0.14, 0.7/float64(len(scattered)))
		}
		s.drawMarkers(page, func(x, y float64) vg.Point { return to(x+shift, y) }, radius, true)
	}
}

// sharePlace says whether two of the series have points at one x.
func sharePlace(all []*series) bool {
	owners := make(map[float64]*series)
	for _, s := range all {
		for _, p := range s.points {
			if owner := owners[p.x]; owner != nil && owner != s {
				return true
			}
			owners[p.x] = s
		}
	}
	return false
}

// drawArea fills a histogram, or the band of a line's intervals.
func (s *series) drawArea(page *sheet, to func(x, y float64) vg.Point) {
	tint := s.entry.style.tint()
	var upper, lower []vg.Point
	switch s.mark {
	case markHistogram:
		half := s.binWidth() / 2
		for i, p := range s.points {
			if i == 0 || p.x-s.points[i-1].x > 3*half {
				upper = append(upper, to(p.x-half, 0))
			}
			upper = append(upper, to(p.x-half, p.y), to(p.x+half, p.y))
			if i+1 == len(s.points) || s.points[i+1].x-p.x > 3*half {
				upper = append(upper, to(p.x+half, 0))
			}
		}
	case markLine:
		tint.color.A /= 2
		for _, p := range s.points {
			if finite(p.low) && finite(p.high) {
				upper, lower = append(upper, to(p.x, p.high)), append(lower, to(p.x, p.low))
			}
		}
		slices.Reverse(lower)
	}
	page.add(tint, append(simplify(upper), simplify(lower)...)...)
}

func (s *series) drawMarkers(page *sheet, to func(x, y float64) vg.Point, radius vg.Length, whiskers bool) {
	for _, p := range s.points {
		if whiskers && finite(p.low) && finite(p.high) {
			page.add(pen{color: s.entry.style.color(), width: 0.9}, to(p.x, p.low), to(p.x, p.high))
		}
	}
	for _, p := range s.points {
		s.entry.style.mark(page, to(p.x, p.y), radius)
	}
}

// simplify drops the corners that lie within a tenth of a point of the line without
// them (Ramer, Douglas and Peucker). Short pieces bound the cost of a jagged line.
func simplify(line []vg.Point) []vg.Point {
	if len(line) < 3 {
		return line
	}
	const tolerance, longest = 0.1, 256
	kept := []vg.Point{line[0]}
	var split func(from, to int)
	split = func(from, to int) {
		chord, farthest, most := line[to].Sub(line[from]), 0, vg.Length(tolerance*tolerance)
		for i := from + 1; i < to; i++ {
			off := line[i].Sub(line[from])
			along := min(max(off.Dot(chord)/max(chord.Dot(chord), 1e-12), 0), 1)
			if off = off.Sub(chord.Scale(along)); off.Dot(off) > most {
				farthest, most = i, off.Dot(off)
			}
		}
		if farthest == 0 {
			kept = append(kept, line[to])
			return
		}
		split(from, farthest)
		split(farthest, to)
	}
	for from := 0; from < len(line)-1; from += longest {
		split(from, min(from+longest, len(line)-1))
	}
	return kept
}

// thin keeps one point, taken at random, in each cell of the finest grid that leaves
// at most mostPoints. So outliers stay, and where classes mix each keeps its share.
func thin(all []*series, to func(x, y float64) vg.Point) {
	type member struct {
		series *series
		point
	}
	var members []member
	for _, s := range all {
		for _, p := range s.points {
			members = append(members, member{s, p})
		}
		s.points = nil
	}
	random.New(1, "figure").Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for side := vg.Length(1); len(members) > mostPoints; side *= 1.2 {
		taken := make(map[[2]int]bool)
		members = slices.DeleteFunc(members, func(m member) bool {
			place := to(m.x, m.y)
			cell := [2]int{int(place.X / side), int(place.Y / side)}
			hidden := taken[cell]
			taken[cell] = true
			return hidden
		})
	}
	for _, m := range members {
		m.series.points = append(m.series.points, m.point)
	}
}
