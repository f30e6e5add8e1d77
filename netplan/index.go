package netplan

import (
	"cmp"
	"slices"

	"go4.org/netipx"
)

// index is an interval tree kept in one slice, sorted by first address. The
// middle node is the root, and the halves beside it are its subtrees.
type index []node

type node struct {
	from, to point
	// position is the entry's place in the set's order.
	position int
	// highest and lowestPosition sum up the node's subtree, so that a search
	// can skip it.
	highest        point
	lowestPosition int
}

func newIndex(nodes []node) index {
	slices.SortFunc(nodes, func(a, b node) int {
		switch {
		case a.from.less(b.from):
			return -1
		case a.from != b.from:
			return 1
		}
		return cmp.Compare(a.position, b.position)
	})
	tree := index(nodes)
	tree.summarize()
	return tree
}

func (t index) split() (left index, root *node, right index) {
	middle := len(t) / 2
	return t[:middle], &t[middle], t[middle+1:]
}

// summarize fills in every subtree's summary and returns the root, if any.
func (t index) summarize() *node {
	if len(t) == 0 {
		return nil
	}
	left, root, right := t.split()
	root.highest, root.lowestPosition = root.to, root.position
	for _, child := range [...]*node{left.summarize(), right.summarize()} {
		if child == nil {
			continue
		}
		root.lowestPosition = min(root.lowestPosition, child.lowestPosition)
		if root.highest.less(child.highest) {
			root.highest = child.highest
		}
	}
	return root
}

// misses reports that the subtree surely holds nothing between from and to.
func (t index) misses(from, to point) bool {
	return len(t) == 0 || to.less(t[0].from) || t[len(t)/2].highest.less(from)
}

func (n *node) overlaps(from, to point) bool { return !to.less(n.from) && !n.to.less(from) }

func (t index) appendOverlapping(positions []int, from, to point) []int {
	if t.misses(from, to) {
		return positions
	}
	left, root, right := t.split()
	if root.overlaps(from, to) {
		positions = append(positions, root.position)
	}
	return right.appendOverlapping(left.appendOverlapping(positions, from, to), from, to)
}

// earliest returns the lowest overlapping position under best, or else best.
func (t index) earliest(from, to point, best int) int {
	if t.misses(from, to) {
		return best
	}
	left, root, right := t.split()
	if root.lowestPosition >= best {
		return best
	}
	if root.overlaps(from, to) {
		best = min(best, root.position)
	}
	return right.earliest(from, to, left.earliest(from, to, best))
}

// union merges the ranges that overlap or touch.
func (t index) union() []netipx.IPRange {
	merged := make([]netipx.IPRange, 0, len(t))
	for i := 0; i < len(t); {
		from, to := t[i].from, t[i].to
		for i++; i < len(t) && (!to.less(t[i].from) || to.plus(1) == t[i].from); i++ {
			if to.less(t[i].to) {
				to = t[i].to
			}
		}
		merged = append(merged, netipx.IPRangeFrom(from.addr(), to.addr()))
	}
	return merged
}
