package cpms

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// Provider specs are edited as JSON trees, so that what is not modelled survives.

func parseJSON(raw []byte) tree.Document {
	return tree.Parse(stream.Chunk{Text: string(raw), JSON: true}, tree.Limits{})
}

// treeOf returns the JSON form of one of this package's structs.
func treeOf[T any](value T) *tree.Node {
	data, _ := json.Marshal(value) //nolint:errchkjson // They hold only strings, integers, booleans and JSON that was parsed.
	return parseJSON(data).Root
}

func clone(n *tree.Node) *tree.Node {
	copied := *n
	copied.Items = slices.Clone(n.Items)
	for i := range copied.Items {
		copied.Items[i] = *clone(&copied.Items[i])
	}
	return &copied
}

// lookup finds a key in any letter case, as the decoder does: an exact match, or else
// the last that has a value. A nil node has no keys.
func lookup(n *tree.Node, key string) *tree.Node {
	if exact := n.Get(key); exact != nil || n == nil || n.Kind != tree.Map {
		return exact
	}
	var found *tree.Node
	for i := range n.Items {
		if item := &n.Items[i]; strings.EqualFold(item.Key, key) && (found == nil || item.Kind != tree.Null) {
			found = item
		}
	}
	return found
}

// put sets the value at path, and makes the objects that lead to it.
func put(n *tree.Node, path []string, value tree.Node) {
	for _, key := range path {
		n.Kind = tree.Map // It may have been null.
		next := lookup(n, key)
		if next == nil {
			n.Items = append(n.Items, tree.Node{Key: key})
			next = &n.Items[len(n.Items)-1]
		}
		n = next
	}
	value.Key = n.Key
	*n = value
}

// remove deletes the value at path, where "*" stands for each item of a list.
func remove(n *tree.Node, path []string) {
	if len(path) == 0 {
		return
	}
	named := func(item tree.Node) bool { return path[0] == "*" || strings.EqualFold(item.Key, path[0]) }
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

func isContainer(n *tree.Node) bool { return n.Kind == tree.Map || n.Kind == tree.List }

// scalarText returns a string's value, or the JSON of any other scalar.
func scalarText(n *tree.Node) string {
	if n.Kind == tree.String {
		return n.Text
	}
	return n.Literal()
}
