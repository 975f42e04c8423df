package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"whichnorm/internal/numeric/random"
)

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
// The smallest series are spared, up to a fifth of the points.
func thin(all []*series, to projection) {
	type member struct {
		series *series
		point
	}
	var members []member
	spared := 0
	for _, s := range slices.SortedStableFunc(slices.Values(all), func(a, b *series) int { return len(a.points) - len(b.points) }) {
		if spared+len(s.points) <= mostPoints/5 {
			spared += len(s.points)
			continue
		}
		for _, p := range s.points {
			members = append(members, member{s, p})
		}
		s.points = nil
	}
	random.New(1, "figure").Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for side := vg.Length(1); spared+len(members) > mostPoints; side *= 1.2 {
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
