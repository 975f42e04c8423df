// Package linkage clusters items by average linkage (UPGMA).
package linkage

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/packed"
)

// A Merge joins two clusters. Of n items, item i is cluster i, and merge m makes
// cluster n+m, as in SciPy.
type Merge struct {
	Left, Right int     // Left < Right.
	Height      float64 // The mean distance between their items.
	Size        int
}

// A Tree holds the n-1 merges of n items, lowest first.
type Tree []Merge

// Average clusters n ≥ 1 items, given the finite distance of each pair i > j. It
// follows chains of nearest neighbours (Müllner 2011), in n² steps and 4n² bytes.
func Average(ctx context.Context, n int, distance func(i, j int) float64) (Tree, error) {
	cells := packed.Make[float64](n * (n - 1) / 2)[:0]
	active, size := make([]int, n), make([]int, n)
	for i := range n {
		active[i], size[i] = i, 1
		for j := range i {
			cells = append(cells, distance(i, j))
		}
	}
	between := func(i, j int) *float64 {
		i, j = max(i, j), min(i, j)
		return &cells[i*(i-1)/2+j]
	}
	var tree Tree
	var chain []int
	for len(active) > 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(chain) == 0 {
			chain = append(chain, active[0])
		}
		tip, previous, least := chain[len(chain)-1], -1, math.Inf(1)
		if len(chain) > 1 { // It wins ties, so that the chain cannot loop.
			previous = chain[len(chain)-2]
			least = *between(tip, previous)
		}
		nearest := previous
		for _, other := range active {
			if other != tip && *between(tip, other) < least {
				nearest, least = other, *between(tip, other)
			}
		}
		if nearest != previous {
			chain = append(chain, nearest)
			continue
		}
		chain = chain[:len(chain)-2]
		kept, gone := min(tip, nearest), max(tip, nearest)
		size[kept] += size[gone]
		share := float64(size[gone]) / float64(size[kept])
		active = slices.DeleteFunc(active, func(i int) bool { return i == gone })
		for _, other := range active {
			if other != kept {
				cell := between(kept, other)
				*cell += float64(share * (*between(gone, other) - *cell))
			}
		}
		tree = append(tree, Merge{Left: kept, Right: gone, Height: least, Size: size[kept]})
	}
	tree.sortAndNumber()
	return tree, nil
}

// sortAndNumber takes merges that name each cluster by its first item.
func (t Tree) sortAndNumber() {
	slices.SortStableFunc(t, func(a, b Merge) int { return cmp.Compare(a.Height, b.Height) })
	clusterOf := indices.Below[int](len(t) + 1)
	for m, merge := range t {
		a, b := clusterOf[merge.Left], clusterOf[merge.Right]
		t[m].Left, t[m].Right = min(a, b), max(a, b)
		clusterOf[merge.Left] = len(clusterOf) + m
	}
}

// Cut undoes the last merges to leave k clusters, 1 ≤ k ≤ n. Each lists its items
// in rising order, and they come in the order of their first items.
func (t Tree) Cut(k int) [][]int {
	n := len(t) + 1
	root := indices.Below[int](2*n - k)
	for m, merge := range slices.Backward(t[:n-k]) {
		root[merge.Left], root[merge.Right] = root[n+m], root[n+m]
	}
	var clusters [][]int
	place := make(map[int]int)
	for item := range n {
		if _, seen := place[root[item]]; !seen {
			place[root[item]] = len(clusters)
			clusters = append(clusters, nil)
		}
		clusters[place[root[item]]] = append(clusters[place[root[item]]], item)
	}
	return clusters
}
