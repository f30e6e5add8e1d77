package cpms

import (
	"slices"
	"strings"

	"github.com/machinespec/machinespec/internal/source"
)

// Provider specs are edited as JSON trees, so that what is not modelled survives.

// treeOf returns the JSON form of a typed spec.
func treeOf(spec TypedSpec) *source.Node {
	root, _ := source.FromValue(spec) // It holds only strings, integers, booleans and JSON that was parsed.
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
		if entry := &n.Items[i]; strings.EqualFold(entry.Key, key) && (found == nil || entry.Kind != source.Null) {
			found = entry
		}
	}
	return found
}

// applyChanges makes in raw the changes that lead from before to after, its two typed forms.
func applyChanges(raw, before, after *source.Node) {
	switch {
	case before != nil && len(source.Diff(before, after, true)) == 0:
	case before != nil && raw.Kind == source.Map && after.Kind == source.Map:
		applyToEntries(raw, before, after)
	case before != nil && raw.Kind == source.List && len(raw.Items) == len(after.Items):
		for i := range raw.Items {
			applyChanges(&raw.Items[i], &before.Items[i], &after.Items[i])
		}
	default:
		key := raw.Key
		*raw = *after
		raw.Key = key
	}
}

func applyToEntries(raw, before, after *source.Node) {
	for _, old := range before.Items {
		if after.Get(old.Key) == nil {
			remove(raw, old.Key)
		}
	}
	for i := range after.Items {
		entry := &after.Items[i]
		if written := lookup(raw, entry.Key); written != nil {
			applyChanges(written, before.Get(entry.Key), entry)
		} else if len(source.Diff(before.Get(entry.Key), entry, true)) > 0 {
			raw.Items = append(raw.Items, *entry)
		}
	}
}

// remove deletes the value at a path of keys, and the maps that this leaves empty.
func remove(n *source.Node, path ...string) {
	if inner := lookup(n, path[0]); inner != nil && len(path) > 1 {
		remove(inner, path[1:]...)
		if len(inner.Items) > 0 {
			return
		}
	}
	n.Items = slices.DeleteFunc(n.Items, func(entry source.Node) bool { return strings.EqualFold(entry.Key, path[0]) })
}
