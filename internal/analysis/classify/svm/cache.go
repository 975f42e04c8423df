package svm

import "slices"

// A cache holds kernel rows of the active points in a bounded arena. It evicts by
// the clock rule: a row that was used since the hand last passed is spared once.
type cache struct {
	arena  []float32
	stride int
	slotOf []int32 // For each active point; -1 if its row is not held.
	slots  []slot
	hand   int
	latest int // The slot last asked for, whose row is still in use.
}

type slot struct {
	owner int32
	used  bool
}

// reset empties the cache, for n points and at most the given number of bytes.
// Two rows always fit.
func (c *cache) reset(n, bytes int) {
	c.stride = roundUp(n, panelWidth)
	size := c.stride * max(2, min(n, bytes/4/c.stride))
	// Whatever the arena still holds is finite, and so harmless in a row's padding.
	c.arena = slices.Grow(c.arena[:0], size)[:size]
	c.slotOf = slices.Grow(c.slotOf[:0], n)[:n]
	for i := range c.slotOf {
		c.slotOf[i] = -1
	}
	c.slots, c.hand = c.slots[:0], 0
}

// holds reports whether n rows fit.
func (c *cache) holds(n int) bool { return n*c.stride <= len(c.arena) }

// row returns the place of point i's row, and whether it is filled. It stays
// valid during the next call.
func (c *cache) row(i int) (row []float32, filled bool) {
	at := int(c.slotOf[i])
	if filled = at >= 0; !filled {
		at = c.freeSlot()
		c.slotOf[i] = int32(at)
	}
	c.slots[at], c.latest = slot{int32(i), filled}, at
	return c.arena[at*c.stride:][:c.stride], filled
}

func (c *cache) freeSlot() int {
	if c.holds(len(c.slots) + 1) {
		c.slots = append(c.slots, slot{})
		return len(c.slots) - 1
	}
	for {
		c.hand = (c.hand + 1) % len(c.slots)
		s := &c.slots[c.hand]
		if !s.used && c.hand != c.latest {
			c.slotOf[s.owner] = -1
			return c.hand
		}
		s.used = false
	}
}

// keep renumbers the points, of which only the given ones, rising, remain. Their
// rows shrink in place, which makes room for more.
func (c *cache) keep(kept []int) {
	stride := roundUp(len(kept), panelWidth)
	slots := c.slots[:0]
	c.slotOf = c.slotOf[:len(kept)]
	for i := range c.slotOf {
		c.slotOf[i] = -1
	}
	for at, s := range c.slots {
		owner, remains := slices.BinarySearch(kept, int(s.owner))
		if !remains {
			continue
		}
		from, to := c.arena[at*c.stride:][:c.stride], c.arena[len(slots)*stride:][:stride]
		for i, old := range kept {
			to[i] = from[old]
		}
		c.slotOf[owner] = int32(len(slots))
		slots = append(slots, slot{int32(owner), s.used})
	}
	c.slots, c.stride, c.hand = slots, stride, 0
}
