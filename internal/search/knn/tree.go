package knn

import (
	"context"
	"math"
	"math/bits"

	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// A node joins four levels of the k-d tree, so that one tile tests its boxes.
type node struct {
	// starts[i] is the first block of child i, and the last is the node's end.
	starts []int
	// boxes has for each column the children's least cells, then their greatest.
	boxes    []float32
	children []*node          // Nil where each child is one block.
	groups   [tile.Side]int32 // Each child's sole group.
	grouped  bool             // Some child has one.
}

const nodeLevels = 4

func newTree(ctx context.Context, l *layout) *node {
	// The root takes the odd levels, which keeps the many nodes at the bottom full.
	levels := max(1, bits.Len(uint(l.blocks-1)))
	below := (levels - 1) / nodeLevels * nodeLevels
	return newNode(ctx, l, Blocks{0, l.blocks}, levels-below, below)
}

func newNode(ctx context.Context, l *layout, blocks Blocks, levels, below int) *node {
	n := &node{boxes: make([]float32, 2*tile.Side*l.data.Cols)}
	n.starts = append(appendStarts(make([]int, 0, tile.Side+1), blocks, levels), blocks.To)
	count := len(n.starts) - 1
	if below == 0 {
		for i := range count {
			n.enclose(i, l.block(n.starts[i]), tile.Side)
			n.setGroup(i, blockOf(l.groups, n.starts[i])[:])
		}
		return n
	}
	n.children = make([]*node, count)
	parallel.For(ctx, count, func(i int) {
		n.children[i] = newNode(ctx, l, Blocks{n.starts[i], n.starts[i+1]}, nodeLevels, below-nodeLevels)
	})
	for i, child := range n.children {
		n.enclose(i, child.boxes, 2*tile.Side)
		n.setGroup(i, child.groups[:len(child.starts)-1])
	}
	return n
}

func (n *node) setGroup(child int, groups []int32) {
	n.groups[child] = soleGroup(groups)
	n.grouped = n.grouped || n.groups[child] != severalGroups
}

// severalGroups is the sole group of rows that have none in common.
const severalGroups = math.MinInt32

func soleGroup(groups []int32) int32 {
	for _, group := range groups[1:] {
		if group != groups[0] {
			return severalGroups
		}
	}
	return groups[0]
}

// appendStarts appends the first blocks of the k-d nodes some levels below a range.
func appendStarts(starts []int, b Blocks, levels int) []int {
	if levels == 0 || b.count() == 1 {
		return append(starts, b.From)
	}
	mid := (b.From + b.To) / 2
	return appendStarts(appendStarts(starts, Blocks{b.From, mid}, levels-1), Blocks{mid, b.To}, levels-1)
}

// enclose sets child i's box around cells, of which each column has so many. The
// last child's box also fills the unused places, where it widens nothing.
func (n *node) enclose(i int, cells []float32, perColumn int) {
	end := i + 1
	if end == len(n.starts)-1 {
		end = tile.Side
	}
	for box := n.boxes; len(cells) > 0; box, cells = box[2*tile.Side:], cells[perColumn:] {
		least, greatest := int32(math.MaxInt32), int32(math.MinInt32)
		for _, cell := range cells[:perColumn] {
			rank := signedOrder(int32(math.Float32bits(cell)))
			least, greatest = min(least, rank), max(greatest, rank)
		}
		for place := i; place < end; place++ {
			box[place], box[tile.Side+place] = math.Float32frombits(uint32(signedOrder(least))), math.Float32frombits(uint32(signedOrder(greatest)))
		}
	}
}

// signedOrder maps a float's bits to an integer of the same order, and back.
// Integer minima need no branch and no care for NaN.
func signedOrder(bits int32) int32 { return bits ^ int32(uint32(bits>>31)>>1) }
