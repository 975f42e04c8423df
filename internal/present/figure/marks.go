package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	mostMarkers = 25   // On a line.
	mostFills   = 3    // More histograms than this would blend into grey.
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

// A projection takes positions on a chart's scales to the sheet.
type projection func(x, y float64) vg.Point

// draw puts the grid lowest, then areas, lines and points.
func (c *chart) draw(page *sheet, p *plot.Plot, area draw.Canvas) {
	toX, toY := p.Transforms(&area)
	to := func(x, y float64) vg.Point { return at(toX(x), toY(y)) }
	for _, tick := range p.Y.Tick.Marker.Ticks(0, 0) {
		page.add(gridPen, to(p.X.Min, tick.Value), to(p.X.Max, tick.Value))
	}
	for _, s := range c.series {
		if s.mark == markLine {
			page.add(s.entry.style.tint(), s.band(to)...)
		} else if s.mark == markHistogram && len(c.series) <= mostFills {
			page.add(s.entry.style.tint(), s.outline(to)...)
		}
	}
	var scattered []*series
	for _, s := range c.series {
		switch line := s.entry.style.line(); {
		case s.mark == markHistogram:
			page.add(pen{color: line.color, width: 0.7}, s.outline(to)...)
		case s.mark == markPoint || len(s.points) == 1:
			scattered = append(scattered, s)
		default:
			corners := make([]vg.Point, len(s.points))
			for i, p := range s.points {
				corners[i] = to(p.x, p.y)
			}
			page.add(line, simplify(corners)...)
			if s.marked() {
				s.drawMarkers(page, to, min(2.2, area.Size().X/80))
			}
		}
	}
	scatter(page, scattered, to, area.Size().X, c.x.steps != nil)
}

// scatter draws points, smaller where they are many. Series that share a step stand
// side by side.
func scatter(page *sheet, all []*series, to projection, across vg.Length, stepped bool) {
	total, lanes := 0, make(map[*entry]int)
	for _, s := range all {
		total += len(s.points)
		if _, seen := lanes[s.entry]; !seen {
			lanes[s.entry] = len(lanes)
		}
	}
	laneWidth := 0.0
	if stepped && sharePlace(all) {
		laneWidth = min(0.14, 0.7/float64(len(lanes)))
	}
	if total > mostPoints {
		thin(all, to)
	}
	// A small class is not buried under a large one.
	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Or(a.layer-b.layer, len(b.points)-len(a.points)) })
	radius := min(max(across/vg.Length(6*math.Sqrt(float64(total))), 1.4), 2.8)
	for _, s := range all {
		shift := (float64(lanes[s.entry]) - float64(len(lanes)-1)/2) * laneWidth
		shifted := func(x, y float64) vg.Point { return to(x+shift, y) }
		for _, p := range s.points {
			if finite(p.low) && finite(p.high) {
				page.add(pen{color: s.entry.style.color(), width: 0.9}, shifted(p.x, p.low), shifted(p.x, p.high))
			}
		}
		s.drawMarkers(page, shifted, radius)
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

// outline runs along the top of a histogram's bars.
func (s *series) outline(to projection) (corners []vg.Point) {
	half := s.binWidth() / 2
	for i, p := range s.points {
		if i == 0 || p.x-s.points[i-1].x > 3*half {
			corners = append(corners, to(p.x-half, 0))
		}
		corners = append(corners, to(p.x-half, p.y), to(p.x+half, p.y))
		if i+1 == len(s.points) || s.points[i+1].x-p.x > 3*half {
			corners = append(corners, to(p.x+half, 0))
		}
	}
	return simplify(corners)
}

// band runs round a line's intervals.
func (s *series) band(to projection) []vg.Point {
	var upper, lower []vg.Point
	for _, p := range s.points {
		if finite(p.low) && finite(p.high) {
			upper, lower = append(upper, to(p.x, p.high)), append(lower, to(p.x, p.low))
		}
	}
	slices.Reverse(lower)
	return append(simplify(upper), simplify(lower)...)
}

func (s *series) drawMarkers(page *sheet, to projection, radius vg.Length) {
	for _, p := range s.points {
		s.entry.style.mark(page, to(p.x, p.y), radius)
	}
}
