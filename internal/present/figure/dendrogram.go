package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/plot/vg"
)

// mostLeaves bounds a dendrogram's height. A larger one shows whole clusters as leaves.
const mostLeaves = 300

// A node is a leaf, or else the merge of two nodes.
type node struct {
	name, class string // Of its first leaf.
	left, right *node
	height      float64
	size        int
	step        int // Of the merge, from 1; 0 for a leaf.
}

func merge(a, b *node, height float64, step int) *node {
	return &node{a.name, a.class, a, b, height, a.size + b.size, step}
}

func drawDendrograms(ctx context.Context, page *sheet, spec *Spec, rows *reader) error {
	panels := rows.groups(spec.Panel)
	if err := checkPanels(len(panels.names)); err != nil {
		return err
	}
	grow := treeOfPairs
	if rows.has("left_part") {
		grow = treeOfMerges
	}
	for _, title := range panels.names {
		root, err := grow(ctx, rows, *panels.at(title))
		if err != nil {
			return err
		}
		if !(root.height < 1e300) {
			return errors.New("the distances are too large to draw")
		}
		page.heading(title)
		drawTree(page, root, spec)
		page.cut()
	}
	return nil
}

// drawTree lists the leaves downwards, with the root on the left.
func drawTree(page *sheet, root *node, spec *Spec) {
	closed := func(n *node) bool { return n.step <= max(root.size-mostLeaves, 0) }
	var key legend
	names, side := make(map[*node]string), vg.Length(0)
	var list func(n *node)
	list = func(n *node) {
		if !closed(n) {
			list(n.left)
			list(n.right)
			return
		}
		if names[n] = page.fit(n.name, smallSize, min(200, page.inner()/2)); n.size > 1 {
			names[n] += fmt.Sprintf(" and %d more", n.size-1)
		}
		side = max(side, textWidth(names[n], smallSize))
		key.at(n.class).rows++
		key.at(n.class).marker = true
	}
	list(root)
	key.assign()
	key.draw(page, spec.Legend)

	from, to := margin+16, page.width-margin-side-14
	highest := root.height
	if highest < 1e-290 {
		highest = 1
	}
	x := func(height float64) vg.Length { return to - (to-from)*vg.Length(height/highest) }
	page.write(page.fit(cmp.Or(spec.X.Label, "distance"), smallSize, to-from), at((from+to)/2, page.take(lineHeight).middle), smallSize, centre)
	drawRuler(page, 0, highest, false, x)
	page.take(3)

	// A branch has the colour of its leaves while they are all of one class.
	mixed := pen{color: faintInk, width: 0.7}
	var draw func(n *node) (vg.Point, *entry)
	draw = func(n *node) (vg.Point, *entry) {
		if closed(n) {
			y, e := page.take(lineHeight-2).middle, key.at(n.class)
			e.style.mark(page, at(to+6, y), 2.4)
			page.write(names[n], at(to+13, y), smallSize, left)
			return at(to, y), e
		}
		upper, upperClass := draw(n.left)
		lower, lowerClass := draw(n.right)
		fork := at(x(n.height), (upper.Y+lower.Y)/2)
		branch := mixed
		if upperClass != lowerClass {
			upperClass = nil
		} else if upperClass != nil {
			branch = pen{color: upperClass.style.color(), width: 1.1}
		}
		page.add(branch, upper, at(fork.X, upper.Y), at(fork.X, lower.Y), lower)
		return fork, upperClass
	}
	draw(root)
	page.take(6)
}
