package source

import (
	"iter"
	"strconv"
	"strings"
)

// Finder follows the paths of findings through one document. It is not safe for concurrent use.
type Finder struct {
	Root *Node
	// indexes spare large maps a linear search for each finding.
	indexes map[*Node]map[string]*Node
}

// Descend yields the nodes on the way to path, starting with the root, each with the
// part of the path that is left. It stops early at a value that is missing.
func (f *Finder) Descend(path string) iter.Seq2[*Node, string] {
	return func(yield func(*Node, string) bool) {
		for n := f.Root; n != nil && yield(n, path) && path != ""; {
			n, path = f.step(n, path)
		}
	}
}

// Find returns the value at path or, if that is missing, the last one on the way to it.
func (f *Finder) Find(path string) (n *Node, found bool) {
	for node, rest := range f.Descend(path) {
		n, found = node, rest == ""
	}
	return n, found
}

func (f *Finder) step(n *Node, path string) (next *Node, rest string) {
	inBrackets, bracketed := strings.CutPrefix(path, "[")
	if !bracketed {
		path = strings.TrimPrefix(path, ".")
		end := strings.IndexAny(path+".", ".[")
		return f.entry(n, path[:end]), path[end:]
	}
	// A key may hold brackets itself, so each one that could close it is tried.
	for end := range len(inBrackets) {
		name, rest := inBrackets[:end], inBrackets[end+1:]
		if inBrackets[end] != ']' || rest != "" && rest[0] != '.' && rest[0] != '[' {
			continue
		}
		if i, err := strconv.Atoi(name); n.Kind == List && err == nil && 0 <= i && i < len(n.Items) {
			return &n.Items[i], rest
		}
		if next := f.exactEntry(n, name); next != nil {
			return next, rest
		}
	}
	return nil, ""
}

func (f *Finder) exactEntry(n *Node, name string) *Node {
	const largeMap = 32
	if n.Kind != Map {
		return nil
	}
	if len(n.Items) < largeMap {
		if entry := n.Get(name); entry != nil {
			return entry
		}
	}
	if f.indexes[n] == nil {
		if f.indexes == nil {
			f.indexes = map[*Node]map[string]*Node{}
		}
		f.indexes[n] = make(map[string]*Node, len(n.Items))
		for i := range n.Items {
			f.indexes[n][KeyName(n.Items[i].Key)] = &n.Items[i]
		}
	}
	return f.indexes[n][name]
}

// entry prefers the exact key to one in the wrong case, or one joined to its value.
func (f *Finder) entry(n *Node, name string) *Node {
	if exact := f.exactEntry(n, name); exact != nil || n.Kind != Map {
		return exact
	}
	var loose *Node
	for i := range n.Items {
		if key, _, _ := strings.Cut(n.Items[i].Key, ":"); strings.EqualFold(key, name) {
			loose = &n.Items[i]
		}
	}
	return loose
}
