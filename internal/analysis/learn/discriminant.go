package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"whichnorm/internal/numeric/eigen/leading"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/matrix"
)

// mostAxes bounds the discriminants that join the columns.
const mostAxes = 8

// Axes are Fisher's leading discriminants; for a numeric target, the only one is a ridge
// regression. Each is a sum of terms: the features, and ramps that let it bend along one.
type Axes struct {
	Ramps    []Ramp
	Loadings *matrix.Dense // A row for each feature and then for each ramp, and a column for each axis.
}

// A Ramp rises from 0 to rampHeight while its feature goes From one quartile To the next.
type Ramp struct {
	Feature  int
	From, To float64
}

// rampHeight is low, so that shrinkage allows only the bends that the rows insist on.
const rampHeight = 0.5

func quartileRamps(x *matrix.Dense) (ramps []Ramp) {
	for j := range x.Cols {
		cuts := quantiles(x.Column(j), 4)
		for i := 1; i < len(cuts) && len(cuts) > 2; i++ {
			ramps = append(ramps, Ramp{j, cuts[i-1], cuts[i]})
		}
	}
	return ramps
}

func (a *Axes) terms(x *matrix.Dense) *matrix.Dense {
	terms := widened(x, len(a.Ramps))
	for i := range x.Rows {
		row := terms.Row(i)
		for n, r := range a.Ramps {
			row[x.Cols+n] = rampHeight * (min(max(row[r.Feature], r.From), r.To) - r.From) / (r.To - r.From)
		}
	}
	return terms
}

// featureOf returns the feature of each term.
func (a *Axes) featureOf(features int) []int {
	of := indices.Below[int](features)
	for _, r := range a.Ramps {
		of = append(of, r.Feature)
	}
	return of
}

func (a *Axes) appendTo(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	wider := widened(x, a.Loadings.Cols)
	return wider, linalg.AddProduct(ctx, linalg.Of(wider).ColRange(x.Cols, wider.Cols), linalg.Of(a.terms(x)), linalg.Of(a.Loadings))
}

// widened returns a copy of x with more columns, which hold 0.
func widened(x *matrix.Dense, more int) *matrix.Dense {
	wider := matrix.New(x.Rows, x.Cols+more)
	for i := range x.Rows {
		copy(wider.Row(i), x.Row(i))
	}
	return wider
}

// discriminants returns nil if Y explains nothing. With B the scatter that Y explains and W
// the rest, the axes are the eigenvectors of W⁻¹B. In a basis they have no ramps.
func discriminants(ctx context.Context, s sample, basis *matrix.Dense) (a *Axes, err error) {
	if a = new(Axes); basis == nil {
		a.Ramps = quartileRamps(s.Features)
	}
	a.Loadings, err = inBasis(ctx, s, basis, func(s sample) (*matrix.Dense, error) {
		x, features := centred(a.terms(s.Features)), s.Features.Cols
		explained := s.explained(x)
		within, err := linalg.Gram(ctx, linalg.Of(x))
		if err != nil {
			return nil, err
		}
		w, m := mat.NewSymDense(x.Cols, within.Data), mat.NewDense(s.classes, x.Cols, explained.Data)
		meanSquare := func() float64 { return w.SliceSym(0, features).(*mat.SymDense).Trace() / float64(features) }
		total := meanSquare()
		w.SymRankK(w, -1, m.T())
		// Fewer rows for each feature call for more shrinkage toward a multiple of I.
		shrinkage := min(max(float64(features)/float64(2*x.Rows), 0.01), 0.5)
		ridge := shrinkage * max(meanSquare(), 1e-3*total)
		w.ScaleSym(1-shrinkage, w)
		for j := range x.Cols {
			w.SetSym(j, j, w.At(j, j)+ridge)
		}
		var factors mat.Cholesky
		solved := matrix.New(x.Cols, s.classes)
		if !factors.Factorize(w) || factors.SolveTo(mat.NewDense(x.Cols, s.classes, solved.Data), m.T()) != nil {
			return nil, nil // Every column is constant.
		}
		return leadingAxes(ctx, explained, solved, x.Rows)
	})
	if a.Loadings == nil {
		return nil, err
	}
	return a, err
}

// explained returns M, with a row for each column of Y, such that B = MᵀM.
func (s sample) explained(x *matrix.Dense) *matrix.Dense {
	m, squares := matrix.New(s.classes, x.Cols), make([]float64, s.classes)
	for i, class := range s.classOf {
		y := float64(s.amounts[i])
		floats.AddScaled(m.Row(int(class)), y, x.Row(i))
		squares[class] += y * y
	}
	for class, square := range squares {
		floats.Scale(1/math.Sqrt(max(square, 1)), m.Row(class))
	}
	return m
}

// leadingAxes takes M and W⁻¹Mᵀ. Where u is an eigenvector of their product, W⁻¹Mᵀu is one of W⁻¹B.
func leadingAxes(ctx context.Context, explained, solved *matrix.Dense, rows int) (*matrix.Dense, error) {
	product, err := linalg.Product(ctx, linalg.Of(explained), linalg.Of(solved))
	if err != nil {
		return nil, err
	}
	pairs, err := leading.Of(ctx, product, min(mostAxes, product.Rows))
	if err != nil || pairs.Values[0] < 1e-12 {
		return nil, err
	}
	count := 1
	for count < pairs.Vectors.Rows && pairs.Values[count] > 1e-6*pairs.Values[0] {
		count++
	}
	// The first axis gets this deviation about its fit, and the others less, by their eigenvalues.
	const deviation = 2
	floats.Scale(deviation*math.Sqrt(float64(rows)/pairs.Values[0]), solved.Data)
	return linalg.Product(ctx, linalg.Of(solved), linalg.Of(pairs.Vectors).RowRange(0, count).T())
}
