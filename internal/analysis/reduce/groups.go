package reduce

import (
	"context"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/stats"
	"whichnorm/internal/numeric/linalg"
	"whichnorm/internal/numeric/linkage"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A Group is a set of columns, one of which stands for all.
type Group struct {
	Columns        []int // Rising.
	Representative int
	// Ties holds each column's loading on the group's component or, in a cluster,
	// its correlation with the representative.
	Ties []float64
}

// slack is the relative difference within which two numbers are equal. Of candidates that tie, the first wins.
const slack = 1e-9

// firstLargest returns the index of the largest absolute value.
func firstLargest(values []float64) (best int) {
	for i, value := range values {
		if math.Abs(value) > math.Abs(values[best])*(1+slack) {
			best = i
		}
	}
	return best
}

// groupByLoadings puts each column of x with the component of x on which its absolute
// loading is largest. A component that draws no column makes no group.
func groupByLoadings(x *matrix.Dense, components *pca.Model) []Group {
	groups, loadings := make([]Group, components.Axes.Rows), make([]float64, components.Axes.Rows)
	for _, j := range x.VaryingColumns() {
		for k := range loadings {
			loadings[k] = components.Axes.At(k, j) * math.Sqrt(components.Shares[k]) // In range at any scale.
		}
		k := firstLargest(loadings)
		groups[k].Columns, groups[k].Ties = append(groups[k].Columns, j), append(groups[k].Ties, components.Loading(k, j))
	}
	groups = slices.DeleteFunc(groups, func(g Group) bool { return len(g.Columns) == 0 })
	for i, g := range groups {
		groups[i].Representative = g.Columns[firstLargest(g.Ties)]
	}
	return groups
}

// maxClustered bounds the columns that are clustered.
const maxClustered = 15_000

// clusterMemory returns about how many bytes clusterColumns takes: two copies of the table, the
// correlations and a triangle of distances. Past maxClustered, clusterColumns has its own refusal.
func clusterMemory(rows, columns int) int64 {
	if columns > maxClustered {
		return 0
	}
	return int64(columns) * int64(16*rows+12*columns)
}

// A Dendrogram is the average linkage of columns on 1 - |r|.
type Dendrogram struct {
	Columns      []int // The column of each item of the tree.
	Tree         linkage.Tree
	correlations *matrix.Dense
}

// clusterColumns links the columns of x by Pearson's correlation, or that of their ranks.
func clusterColumns(ctx context.Context, x *matrix.Dense, ranks bool) (*Dendrogram, error) {
	d := &Dendrogram{Columns: x.VaryingColumns()}
	if len(d.Columns) == 0 {
		return nil, pca.ErrConstant
	}
	if len(d.Columns) > maxClustered {
		return nil, fmt.Errorf("clustering holds every pair of columns, and %d are past its limit of %d; use the method loadings", len(d.Columns), maxClustered)
	}
	x = matrix.SelectColumns(x, d.Columns)
	if ranks {
		parallel.For(ctx, x.Cols, func(j int) {
			if ctx.Err() == nil {
				for i, rank := range stats.Ranks(x.Column(j)) {
					x.Row(i)[j] = rank
				}
			}
		})
	}
	var err error
	if d.correlations, err = linalg.Gram(ctx, linalg.Of(scale.Fit(ctx, scale.ZScore, x).Apply(ctx, x))); err != nil {
		return nil, err
	}
	for i, sum := range d.correlations.Data {
		d.correlations.Data[i] = min(max(sum/float64(x.Rows-1), -1), 1)
	}
	d.Tree, err = linkage.Average(ctx, x.Cols, func(i, j int) float64 { return 1 - math.Abs(d.correlations.At(i, j)) })
	return d, err
}

// Cut returns count clusters, or one for each column if those are fewer. A
// representative has the least total distance to the others.
func (d *Dendrogram) Cut(count int) []Group {
	var groups []Group
	for _, items := range d.Tree.Cut(min(count, len(d.Columns))) {
		closeness := make([]float64, len(items))
		for at, i := range items {
			for _, j := range items {
				closeness[at] += math.Abs(d.correlations.At(i, j))
			}
		}
		centre := items[firstLargest(closeness)]
		g := Group{Representative: d.Columns[centre]}
		for _, i := range items {
			g.Columns, g.Ties = append(g.Columns, d.Columns[i]), append(g.Ties, d.correlations.At(centre, i))
		}
		groups = append(groups, g)
	}
	return groups
}
