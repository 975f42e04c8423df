package learn

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/matrix"
)

// segments is the number of pieces of a curve, between quantiles of its feature.
const segments = 8

// A Curve rises in straight pieces through the points (Knots[i], Heights[i]), and goes
// straight on beyond both ends. Its slope is its feature's weight at that value.
type Curve struct{ Knots, Heights []float64 }

// locate returns the piece that holds x, and how far along it x lies.
func (c Curve) locate(x float64) (piece int, along float64) {
	if len(c.Knots) < 2 {
		return 0, 0
	}
	for _, knot := range c.Knots[1 : len(c.Knots)-1] {
		piece += int(math.Float64bits(knot-x) >> 63) // 1 where x is beyond the knot.
	}
	return piece, (x - c.Knots[piece]) / (c.Knots[piece+1] - c.Knots[piece])
}

// At returns the curve's height at x.
func (c Curve) At(x float64) float64 {
	if len(c.Knots) < 2 {
		return 0
	}
	piece, along := c.locate(x)
	return c.Heights[piece] + float64(along*(c.Heights[piece+1]-c.Heights[piece]))
}

// bins cuts each feature at its quantiles, and holds where every cell lies. The pieces of
// all features are numbered together, with a spare one after each feature's last.
type bins struct {
	curves []Curve // Without heights.
	first  []int   // Each feature's first piece, and then the number of all.
	piece  []int32
	along  []float32
}

func newBins(x *matrix.Dense) *bins {
	b := &bins{make([]Curve, x.Cols), make([]int, x.Cols+1), make([]int32, len(x.Data)), make([]float32, len(x.Data))}
	for j := range b.curves {
		b.curves[j].Knots = quantiles(x.Column(j), segments)
		b.first[j+1] = b.first[j] + len(b.curves[j].Knots)
	}
	for i := range x.Rows {
		for j, cell := range x.Row(i) {
			piece, along := b.curves[j].locate(cell)
			b.piece[i*x.Cols+j], b.along[i*x.Cols+j] = int32(b.first[j]+piece), float32(along)
		}
	}
	return b
}

// quantiles returns the different values that cut a column into equal parts, with both its ends. It sorts the column.
func quantiles(column []float64, parts int) []float64 {
	slices.Sort(column)
	cuts := make([]float64, parts+1)
	for i := range cuts {
		cuts[i] = column[i*(len(column)-1)/parts]
	}
	return slices.Compact(cuts)
}

// binOf returns a cell's quantile bin. A least value that many rows share has its own.
func (b *bins) binOf(row, feature int) int {
	cell := row*len(b.curves) + feature
	if b.along[cell] == 0 && len(b.curves[feature].Knots) <= segments {
		return 0
	}
	return 1 + int(b.piece[cell]) - b.first[feature]
}

// The log of a piece's slope is its start, plus a parameter of its column, plus one of its
// own. These factors say how far each is expected to move, in units of the penalty.
const columnFreedom, pieceFreedom = 0.58, 0.5

// curveFit is the parametrisation of curves: first the columns' parameters, then the pieces'.
type curveFit struct {
	*bins
	columns  int
	columnOf []int     // For each feature.
	freedom  []float64 // Of each feature's pieces: 0 where the column's parameter does it all.
	start    []float64 // Each piece's rise at the start.
	// Where each piece begins and how far it rises, as last placed.
	heights, rises []float32
	sums           [][2]float32
}

// fitCurves learns a curve for each feature and then for each of the axes, which may be nil.
func fitCurves(ctx context.Context, s sample, axes *Axes) (curves []Curve, err error) {
	if axes != nil {
		if s.Features, err = axes.appendTo(ctx, s.Features); err != nil {
			return nil, err
		}
		if s.Widths != nil {
			s.Widths = append(slices.Clone(s.Widths), slices.Repeat([]int{1}, axes.Loadings.Cols)...)
		}
	}
	f := newCurveFit(s)
	if _, _, err = optimise(ctx, s, newPoints(absolute, s.Features.Rows, s.Features.Cols), f.columns+len(f.start), f); err != nil {
		return nil, err
	}
	for j := range f.curves {
		for _, height := range f.heights[f.first[j]:f.first[j+1]] {
			f.curves[j].Heights = append(f.curves[j].Heights, float64(height))
		}
	}
	return f.curves, nil
}

func newCurveFit(s sample) *curveFit {
	b := newBins(s.Features)
	pieces, weights := b.first[len(b.curves)], s.startWeights(b)
	f := &curveFit{bins: b, start: make([]float64, pieces), heights: make([]float32, pieces), rises: make([]float32, pieces), sums: make([][2]float32, pieces)}
	for first, width := range s.Columns() {
		for j := first; j < first+width; j++ {
			knots, freedom := b.curves[j].Knots, pieceFreedom
			if width == 1 && len(knots) <= 2 {
				freedom = 0
			}
			f.columnOf, f.freedom = append(f.columnOf, f.columns), append(f.freedom, freedom)
			for i := range len(knots) - 1 {
				f.start[b.first[j]+i] = (knots[i+1] - knots[i]) * weights[j]
			}
		}
		f.columns++
	}
	return f
}

func (f *curveFit) place(p *points, parameters []float64, stretch float64) {
	const steepest = 8 // A line search may try a wild step.
	for j, column := range f.columnOf {
		var height float32
		for piece := f.first[j]; piece < f.first[j+1]; piece++ {
			logSlope := min(columnFreedom*parameters[column]+f.freedom[j]*parameters[f.columns+piece], steepest)
			f.heights[piece], f.rises[piece] = height, float32(stretch*f.start[piece]*math.Exp(logSlope))
			height += f.rises[piece]
		}
	}
	for i, d := 0, p.columns; i*d < len(f.piece); i++ {
		cells, along := p.row(i)[:d], f.along[i*d:][:d]
		for j, piece := range f.piece[i*d:][:d] {
			cells[j] = f.heights[piece] + along[j]*f.rises[piece]
		}
	}
}

// chain uses that a steeper piece lifts its own cells in part, and those above it in full.
func (f *curveFit) chain(gradient []float64, p *points, _ float64) {
	clear(f.sums)
	for i, d := 0, p.columns; i*d < len(f.piece); i++ {
		slopes, along := p.slopesOf(i)[:d], f.along[i*d:][:d]
		for j, piece := range f.piece[i*d:][:d] {
			sum := &f.sums[piece]
			sum[0], sum[1] = sum[0]+slopes[j], sum[1]+slopes[j]*along[j]
		}
	}
	clear(gradient)
	for j, column := range f.columnOf {
		var above float32
		for piece := f.first[j+1] - 1; piece >= f.first[j]; piece-- {
			slope := float64((above + f.sums[piece][1]) * f.rises[piece])
			above += f.sums[piece][0]
			gradient[column] += columnFreedom * slope
			gradient[f.columns+piece] = f.freedom[j] * slope
		}
	}
}
