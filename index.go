package whichnorm

import (
	"context"
	"errors"
	"fmt"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// Metric names a distance, as the command's --distance does.
type Metric string

// The common metrics. [Lp] gives the other norms.
const (
	Manhattan Metric = "l1"
	Euclidean Metric = "l2"
	Chebyshev Metric = "linf"
	Cosine    Metric = "cosine" // 1 - cos. A row of zeros is at 1 from every row.
	MinMax    Metric = "minmax" // 1 - Σ min / Σ max, for rows without negative values.

	Correlation Metric = "correlation" // 1 - Pearson's r. A constant row is at 1 from every row.
	// These three refuse negative values.
	Jaccard    Metric = "jaccard"    // MinMax with every positive cell taken as 1.
	BrayCurtis Metric = "braycurtis" // Σ |a-b| / Σ (a+b).
	Hellinger  Metric = "hellinger"  // Euclidean between the roots of the rows' shares, over √2.
)

// Lp returns the metric (Σ |a-b|^p)^(1/p), for p from 0.01 to 1000 or +Inf.
func Lp(p float64) Metric { return Metric(metric.Norm(p).String()) }

// An Index finds the exact nearest rows of one matrix under one metric. Any number
// of goroutines may search it at once.
type Index struct {
	engine *knn.Index
	rows   int
}

// NewIndex checks x, and goes on borrowing it. What makes searches quick is built when it
// pays: by the first search if that has many queries, and otherwise by the second.
func NewIndex(x Matrix, m Metric) (*Index, error) {
	return NewIndexContext(context.Background(), x, m)
}

// NewIndexContext is [NewIndex] with a context, which may limit its threads.
func NewIndexContext(ctx context.Context, x Matrix, m Metric) (*Index, error) {
	return guard(ctx, func() (*Index, error) {
		distance, err := metric.Parse(string(m))
		if err != nil {
			return nil, err
		}
		rows, err := x.checked(ctx, 1)
		if err != nil {
			return nil, err
		}
		engine, err := knn.NewIndex(ctx, rows, distance)
		return &Index{engine, rows.Rows}, err
	})
}

// Neighbors holds K neighbours for each query, one query after another. A query's
// nearest comes first, and equally near ones come in the order of their rows.
type Neighbors struct {
	K         int
	Indices   []int // Rows of the index, from 0.
	Distances []float64
}

// Of returns the part of Indices and Distances that belongs to one query.
func (n Neighbors) Of(query int) (indices []int, distances []float64) {
	from, to := query*n.K, (query+1)*n.K
	return n.Indices[from:to:to], n.Distances[from:to:to]
}

// Search returns the k nearest rows of the index for each row of queries. Many
// queries in one call cost far less than one call for each.
func (x *Index) Search(ctx context.Context, queries Matrix, k int) (Neighbors, error) {
	return guard(ctx, func() (Neighbors, error) {
		rows, err := queries.checked(ctx, 0)
		if err != nil {
			return Neighbors{}, fmt.Errorf("queries: %w", err)
		}
		return x.search(ctx, rows, k)
	})
}

// SearchSelf returns the k nearest other rows for each row of the index. A row is
// left out of its own list, and its copies are not.
func (x *Index) SearchSelf(ctx context.Context, k int) (Neighbors, error) {
	return guard(ctx, func() (Neighbors, error) { return x.search(ctx, nil, k) })
}

func (x *Index) search(ctx context.Context, queries *matrix.Dense, k int) (Neighbors, error) {
	if x == nil || x.engine == nil {
		return Neighbors{}, errors.New("the index was not made by NewIndex")
	}
	candidates := x.rows
	if queries == nil {
		candidates--
	}
	if k < 1 || k > candidates {
		return Neighbors{}, fmt.Errorf("k = %d, but it must be from 1 to the number of possible neighbours, %d", k, candidates)
	}
	lists, distances, err := x.engine.Search(ctx, queries, k)
	if err != nil {
		return Neighbors{}, err
	}
	found := Neighbors{K: k, Indices: make([]int, 0, len(distances.Data)), Distances: distances.Data}
	nearest := make([]int32, 0, 32)
	for query := range distances.Rows {
		nearest = lists.Nearest(nearest[:0], query, k)
		for _, row := range nearest {
			found.Indices = append(found.Indices, int(row))
		}
	}
	return found, nil
}
