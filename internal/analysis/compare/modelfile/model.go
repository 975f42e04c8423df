package modelfile

import (
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/limits"
)

// Model is for all that a prediction needs of a model whose new rows have width columns.
// Each step checks that it takes the columns which the step before it gives.
func Model(c *Codec, m *compare.Model, width int) {
	setting(c, &m.Setting)
	if columns(c, &m.Features, width); m.Features != nil {
		width = len(m.Features)
	}
	scaler(c, &m.Scaler, width)
	Optional(c, &m.Reduced, func(r *reduce.Model) { width = reduction(c, r, width) })
	Optional(c, &m.Learned, func(l *learn.Map) { width = learned(c, l, width) })
	set(c, &m.Rows, new(matrix.Dense))
	rows := m.Rows
	matrixOf(c, rows, true)
	label(c, &m.Label)
	c.Require(m.Reduced == nil || m.Learned == nil, "steps")
	c.Require(width > 0 && rows.Cols == width && rows.Rows == len(m.Label.ClassOf) && m.Setting.K <= rows.Rows, "rows")
}

func setting(c *Codec, s *compare.Setting) {
	named(c, &s.Scaling, string(s.Scaling))
	named(c, &s.Reduction, s.Reduction.String())
	named(c, &s.Learner, s.Learner.String())
	named(c, &s.Distance, s.Distance.String())
	named(c, &s.Votes, string(s.Votes))
	Int(c, &s.K)
	Float(c, &s.Balance)
	c.Require(s.Distance != metric.Distance{} && s.Votes != "" && s.K > 0 && s.Balance >= 0 && s.Balance <= 1, "setting")
}

func columns(c *Codec, places *[]int, width int) {
	List(c, places, Int)
	c.Require(*places == nil || slices.Max(*places) < width, "columns")
}

// cells is for a matrix, which it also returns.
func cells(c *Codec, place **matrix.Dense) *matrix.Dense {
	set(c, place, new(matrix.Dense))
	matrixOf(c, *place, false)
	return *place
}

// matrixOf names the layout, so that a reader refuses one that it does not know.
func matrixOf(c *Codec, m *matrix.Dense, mayBeSparse bool) {
	layout := "dense"
	if m.Sparse != nil {
		layout = "sparse"
	}
	Text(c, &layout)
	Int(c, &m.Rows)
	Int(c, &m.Cols)
	Floats(c, &m.Data)
	if layout == "sparse" && mayBeSparse {
		set(c, &m.Sparse, new(matrix.Sparse))
		array(c, &m.Sparse.Starts)
		array(c, &m.Sparse.Columns)
		Floats(c, &m.Sparse.ColumnFill)
		c.Require(m.Rows > 0 && m.Cols <= limits.SparseColumns && m.WellFormed(), "matrix")
		return
	}
	c.Require(layout == "dense" && m.Rows > 0 && m.Rows*m.Cols == len(m.Data), "matrix")
}

func scaler(c *Codec, s *scale.Scaler, width int) {
	List(c, (*[]scale.Column)(s), func(c *Codec, column *scale.Column) {
		Float(c, &column.Unit)
		Float(c, &column.Origin)
		Float(c, &column.Spread)
		Optional(c, &column.Ranks, func(r *scale.Ranks) {
			Floats(c, &r.Values)
			array(c, &r.Below)
			c.Require(len(r.Below) == len(r.Values)+1, "ranks")
		})
	})
	c.Require(len(*s) == 0 || len(*s) == width, "scaling")
}

// reduction returns the number of columns after it.
func reduction(c *Codec, r *reduce.Model, width int) int {
	switch named(c, &r.Method, string(r.Method)); r.Method {
	case reduce.PCA:
		set(c, &r.Components, new(pca.Model))
		return components(c, r.Components, width)
	case reduce.Factors:
		List(c, &r.Groups, func(c *Codec, g *reduce.Group) { columns(c, &g.Columns, width) })
		next := 0
		List(c, &r.Factors, func(c *Codec, factor **pca.Model) {
			if set(c, factor, new(pca.Model)); c.Require(next < len(r.Groups), "factors") {
				c.Require(components(c, *factor, len(r.Groups[next].Columns)) == 1, "factors")
			}
			next++
		})
		return len(r.Factors)
	}
	columns(c, &r.Columns, width)
	return len(r.Columns)
}

func components(c *Codec, p *pca.Model, width int) int {
	Floats(c, &p.Origin)
	Float(c, &p.Unit)
	Floats(c, &p.Remaining)
	axes := cells(c, &p.Axes)
	c.Require(width > 0 && axes.Cols == width && len(p.Remaining) == width && (p.Origin == nil || len(p.Origin) == width), "components")
	return axes.Rows
}

// learned returns the number of columns after the map.
func learned(c *Codec, m *learn.Map, width int) int {
	scaler(c, &m.Scaler, width)
	Optional(c, &m.Axes, func(a *learn.Axes) {
		List(c, &a.Ramps, func(c *Codec, r *learn.Ramp) {
			Int(c, &r.Feature)
			Float(c, &r.From)
			Float(c, &r.To)
			c.Require(r.Feature < width, "axes")
		})
		loadings := cells(c, &a.Loadings)
		c.Require(loadings.Rows == width+len(a.Ramps), "axes")
		width += loadings.Cols
	})
	List(c, &m.Curves, func(c *Codec, curve *learn.Curve) {
		Floats(c, &curve.Knots)
		Floats(c, &curve.Heights)
		c.Require(len(curve.Knots) < 2 || len(curve.Heights) == len(curve.Knots), "weights")
	})
	c.Require(len(m.Curves) == width || m.Curves == nil && m.Axes == nil, "weights")
	Optional(c, &m.Matrix, func(product *matrix.Dense) {
		matrixOf(c, product, false)
		c.Require(product.Rows == width && m.Curves == nil, "matrix")
		width = product.Cols
	})
	return width
}

func label(c *Codec, l *dataset.Label) {
	List(c, &l.Classes, Text)
	array(c, &l.ClassOf)
	Floats(c, &l.Values)
	c.Require(!slices.ContainsFunc(l.ClassOf, func(class int32) bool { return class < 0 || int(class) >= len(l.Classes) }), "classes")
	c.Require(l.Values == nil || len(l.Values) == len(l.ClassOf) && len(l.Classes) == 1, "target")
}
