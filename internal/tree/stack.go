package tree

import (
	"slices"
	"sync"
)

// stack holds the items of the open lists and maps, so that each of those is
// allocated once, at its final size.
type stack struct{ nodes []Node }

var stacks = sync.Pool{New: func() any { return new(stack) }}

func newStack() *stack { return stacks.Get().(*stack) }

func (s *stack) push(n Node) { s.nodes = append(s.nodes, n) }

// popFrom removes and returns the nodes from index start on.
func (s *stack) popFrom(start int) []Node {
	items := slices.Clone(s.nodes[start:])
	clear(s.nodes[start:])
	s.nodes = s.nodes[:start]
	return items
}

func (s *stack) release() {
	if cap(s.nodes) <= 1024 {
		stacks.Put(s)
	}
}
