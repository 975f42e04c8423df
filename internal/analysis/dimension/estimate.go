package dimension

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// An Estimate has a value, or a note that says why it has none, or both.
type Estimate struct {
	Estimator string
	Value     *float64
	Note      *string
}

// All gives the ten estimates of a table, without its far rows and near copies.
// The stages take the same steps one at a time, so that the search is cached.
func All(ctx context.Context, m *matrix.Dense, scaling scale.Method) ([]Estimate, error) {
	standard, _ := Prepare(ctx, m, scaling, true)
	global, _, err := Global(ctx, standard, m.Cols)
	if err != nil {
		return nil, err
	}
	rows := Distinct(ctx, standard)
	lists, err := searchNearest(ctx, rows)
	if err != nil {
		return nil, err
	}
	local, _, err := Local(ctx, rows, lists, true)
	return append(global, local...), err
}

// Prepare standardizes a table. If robust, it first leaves out the far rows,
// which the papers' definitions keep.
func Prepare(ctx context.Context, m *matrix.Dense, scaling scale.Method, robust bool) (standard *matrix.Dense, far []int) {
	if robust {
		far = FarRows(ctx, m)
	}
	return Standardize(ctx, without(m, far), scaling), far
}

// Global gives attributes, pca-k, pca-bs, pca-cn and sepd for a prepared table that
// had so many columns. squares holds the sum of squares along each principal component.
func Global(ctx context.Context, standard *matrix.Dense, columns int) (estimates []Estimate, squares []float64, err error) {
	components, err := pca.NewSpectrum(ctx, standard)
	if err != nil {
		return nil, nil, err
	}
	squares, d := components.Squares, standard.Cols
	estimates, err = run(d, []estimator{
		{"pca-k", func() (float64, error) { return float64(pca.Kaiser(squares, d)), nil }},
		{"pca-bs", func() (float64, error) { return float64(pca.BrokenStick(squares, d)), nil }},
		{"pca-cn", func() (float64, error) { return float64(pca.ConditionNumber(squares)), nil }},
		{"sepd", func() (float64, error) { return SepD(ctx, components) }},
	})
	return slices.Insert(estimates, 0, Estimate{Estimator: "attributes", Value: new(float64(columns))}), squares, err
}

// Distinct keeps one of each set of equal rows of a prepared table.
func Distinct(ctx context.Context, standard *matrix.Dense) *matrix.Dense {
	if standard.Cols == 0 { // All rows are one point, and a search needs a column.
		return matrix.New(1, 1)
	}
	if _, firsts := matrix.Distinct(ctx, standard, nil); len(firsts) < standard.Rows {
		return matrix.SelectRows(standard, firsts)
	}
	return standard
}

// Local gives fracd, twonn, mle, corrint and dme for distinct rows and their Depth
// nearest by Euclidean distance. If robust, it leaves out near copies, and counts them.
func Local(ctx context.Context, rows *matrix.Dense, lists *knn.Lists, robust bool) (estimates []Estimate, nearCopies int, err error) {
	distances, err := lists.Distances(ctx, knn.Problem{Rows: rows}, min(Depth, rows.Rows-1))
	if err != nil {
		return nil, 0, err
	}
	if robust {
		if copies := NearCopies(lists, distances); len(copies) > 0 {
			rows = without(rows, copies)
			if lists, err = searchNearest(ctx, rows); err == nil {
				estimates, _, err = Local(ctx, rows, lists, false)
			}
			return estimates, len(copies), err
		}
	}
	varying := rows.Cols
	if rows.Rows == 1 {
		varying = 0
	}
	estimates, err = run(varying, []estimator{
		{"fracd", func() (float64, error) { return FracD(ctx, rows) }},
		{"twonn", func() (float64, error) { return TwoNN(distances) }},
		{"mle", func() (float64, error) { return MLE(distances) }},
		{"corrint", func() (float64, error) { return CorrInt(ctx, rows, lists, distances) }},
		{"dme", func() (float64, error) { return DME(ctx, distances) }},
	})
	return estimates, 0, err
}

func searchNearest(ctx context.Context, rows *matrix.Dense) (*knn.Lists, error) {
	lists, err := knn.Search(ctx, knn.Problem{Rows: rows}, []metric.Distance{metric.Norm(2)}, Depth, knn.Options{})
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// without returns m less some rows, given in rising order.
func without(m *matrix.Dense, rows []int) *matrix.Dense {
	if len(rows) == 0 {
		return m
	}
	return matrix.SelectRows(m, slices.DeleteFunc(indices.Below[int](m.Rows), func(i int) bool {
		_, found := slices.BinarySearch(rows, i)
		return found
	}))
}

type estimator struct {
	name     string
	estimate func() (float64, error)
}

// run applies estimators to a table in which so many columns vary.
func run(varying int, estimators []estimator) (estimates []Estimate, err error) {
	for _, e := range estimators {
		value, err := 0.0, error(Undefined("no column varies"))
		if varying > 0 {
			value, err = e.estimate()
		}
		estimate := Estimate{Estimator: e.name, Value: new(tenDigits(value))}
		if reason, undefined := errors.AsType[Undefined](err); undefined {
			estimate.Value, estimate.Note = nil, new(string(reason))
		} else if err != nil {
			return nil, err
		} else if value > 1.1*float64(varying)+0.5 { // More than sampling error explains.
			estimate.Note = new("above the number of columns: an effect of ties, outliers or too few rows")
		}
		estimates = append(estimates, estimate)
	}
	return estimates, nil
}

// tenDigits drops the digits that depend on the order of a sum's terms, and so on
// that of the rows and columns.
func tenDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 9, 64), 64)
	return rounded
}
