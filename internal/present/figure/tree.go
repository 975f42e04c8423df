package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"whichnorm/internal/numeric/linkage"
)

// treeOfPairs clusters texts by average linkage, from one row for each pair.
func treeOfPairs(ctx context.Context, rows *reader, pairs []row) (*node, error) {
	var leaves []*node
	numbers := make(map[string]int)
	leaf := func(side string) func(row) int {
		id, name, class := rows.text(side), rows.text("text_"+side), rows.text("author_"+side)
		return func(cells row) int {
			if _, seen := numbers[id(cells)]; !seen {
				numbers[id(cells)] = len(leaves)
				leaves = append(leaves, &node{name: name(cells), class: cmp.Or(class(cells), "(unknown)"), size: 1})
			}
			return numbers[id(cells)]
		}
	}
	a, b, distance := leaf("a"), leaf("b"), rows.number("distance")
	distances := make(map[[2]int]float64)
	for _, cells := range pairs {
		if i, j, d := a(cells), b(cells), distance(cells); i != j && d >= 0 && finite(d) {
			distances[[2]int{max(i, j), min(i, j)}] = d
		}
	}
	if n := len(leaves); len(distances) != n*(n-1)/2 {
		return nil, fmt.Errorf("a dendrogram needs a finite distance for each of the %d pairs, and %d have one", n*(n-1)/2, len(distances))
	}
	tree, err := linkage.Average(ctx, len(leaves), func(i, j int) float64 { return distances[[2]int{i, j}] })
	nodes := leaves
	for i, m := range tree {
		nodes = append(nodes, merge(nodes[m.Left], nodes[m.Right], m.Height, i+1))
	}
	return nodes[len(nodes)-1], err
}

// treeOfMerges takes one row for each merge, lowest first. A negative part is an
// earlier row, and any other a leaf.
func treeOfMerges(_ context.Context, rows *reader, merges []row) (*node, error) {
	var open []*node // Nil once merged.
	part := func(side string) func(row) *node {
		number, name := rows.number(side+"_part"), rows.text(side+"_name")
		return func(cells row) (n *node) {
			if step := -number(cells); !(step >= 1) {
				n = &node{name: name(cells), size: 1}
			} else if step <= float64(len(open)) {
				n, open[int(step)-1] = open[int(step)-1], nil
			}
			return n
		}
	}
	first, second, height := part("left"), part("right"), rows.number("height")
	broken := errors.New("the rows are not the merges of one tree, lowest first")
	highest := 0.0
	for i, cells := range merges {
		a, b := first(cells), second(cells)
		if a == nil || b == nil || !finite(height(cells)) {
			return nil, broken
		}
		highest = max(highest, height(cells))
		open = append(open, merge(a, b, highest, i+1))
	}
	root := open[len(open)-1]
	if root.size != len(merges)+1 {
		return nil, broken
	}
	return root, nil
}
