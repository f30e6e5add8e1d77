package cpms

import (
	"slices"
	"strings"

	"github.com/machinespec/machinespec/internal/source"
)

// Provider specs are edited as JSON trees, so that what is not modelled survives.

// treeOf returns the JSON form of one of this package's structs.
func treeOf[T any](value T) *source.Node {
	root, _ := source.FromValue(value) // They hold only strings, integers, booleans and JSON that was parsed.
	return root
}

// lookup finds a key in any letter case, as the decoder does: an exact match, or else
// the last that has a value. A nil node has no keys.
func lookup(n *source.Node, key string) *source.Node {
	if exact := n.Get(key); exact != nil || n == nil || n.Kind != source.Map {
		return exact
	}
	var found *source.Node
	for i := range n.Items {
		if item := &n.Items[i]; strings.EqualFold(item.Key, key) && (found == nil || item.Kind != source.Null) {
			found = item
		}
	}
	return found
}

// put sets the value at path, and makes the objects that lead to it.
func put(n *source.Node, path []string, value source.Node) {
	for _, key := range path {
		n.Kind = source.Map // It may have been null.
		next := lookup(n, key)
		if next == nil {
			n.Items = append(n.Items, source.Node{Key: key})
			next = &n.Items[len(n.Items)-1]
		}
		n = next
	}
	value.Key = n.Key
	*n = value
}

// remove deletes the value at path, where "*" stands for each item of a list.
func remove(n *source.Node, path []string) {
	if len(path) == 0 {
		return
	}
	named := func(item source.Node) bool { return path[0] == "*" || strings.EqualFold(item.Key, path[0]) }
	if len(path) == 1 {
		n.Items = slices.DeleteFunc(n.Items, named)
		return
	}
	for i := range n.Items {
		if named(n.Items[i]) {
			remove(&n.Items[i], path[1:])
		}
	}
}
