package tree

import (
	"github.com/machinespec/machinespec/internal/rules"
)

// entries collects the items of a map. A later entry replaces an earlier one.
type entries struct {
	items []Node
	// index takes over from a linear search in a large map.
	index map[string]int
	// merged holds the keys that only a merge key has set, which may be set again.
	merged map[string]bool
}

func (e *entries) find(key string) int {
	if e.index == nil && len(e.items) > 24 {
		e.index = make(map[string]int, cap(e.items))
		for i := range e.items {
			e.index[e.items[i].Key] = i
		}
	}
	if e.index == nil {
		for i := range e.items { // slices.IndexFunc would copy each node.
			if e.items[i].Key == key {
				return i
			}
		}
		return -1
	}
	if i, ok := e.index[key]; ok {
		return i
	}
	return -1
}

// put stores an entry, and returns the line of the one that it replaces, or 0.
func (e *entries) put(item *Node) (replacedLine int32) {
	if i := e.find(item.Key); i >= 0 {
		replacedLine, e.items[i] = e.items[i].KeyAt.Line, *item
		return replacedLine
	}
	if e.index != nil {
		e.index[item.Key] = len(e.items)
	}
	e.items = append(e.items, *item)
	return 0
}

func (e *entries) merge(item *Node) {
	if e.put(item) == 0 {
		if e.merged == nil {
			e.merged = map[string]bool{}
		}
		e.merged[item.Key] = true
	}
}

// add stores an entry that is written out. The trail stands on it.
func (b *builder) add(e *entries, item *Node) {
	if line := e.put(item); line != 0 && !e.merged[item.Key] && b.failure == nil {
		b.report(rules.DuplicateKey.At(b.trail.Path(), "key %q is given on line %d and again on line %d; the first value is lost", item.Key, line, item.KeyAt.Line).
			WithHint("keep one of them"))
	}
	delete(e.merged, item.Key)
}
