// Package places remembers where each value of a document is written, in a small
// part of the memory that its parsed nodes take.
package places

import (
	"iter"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/machinespec/machinespec/internal/tree"
)

// Source is the text of one document and the places of its values.
type Source struct {
	text         string
	line, column int
	json         bool
	// table holds the nodes in document order, as an indexer writes them.
	table    []byte
	ignores  []Ignore
	silenced sets.Set[silence]

	index      sync.Once
	lineStarts []int32
	hidden     []bool // by line, as lineStarts
}

// Node is one value of a Source.
type Node struct {
	source *Source
	kind   tree.Kind
	secret bool
	key    string
	// keyAt is the same as at for a value that has no key.
	keyAt, at Place
	// The items of a list or map lie between first and end in the table.
	first, end int
}

// Place is a span of one line. Lines and columns count from 1, in characters.
type Place struct {
	Line, Column, Width int
}

// Items yields the items of a list or map.
func (n Node) Items() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		for i, offset := 0, n.first; offset < n.end; i++ {
			item := n.source.nodeAt(offset)
			if !yield(i, item) {
				return
			}
			offset = item.end
		}
	}
}

// Descend yields the nodes on the way to path, starting with n, each with the part
// of the path that is left. It stops early at a value that is missing.
func (n Node) Descend(path string) iter.Seq2[Node, string] {
	return func(yield func(Node, string) bool) {
		for ok := true; ok && yield(n, path) && path != ""; {
			n, path, ok = n.step(path)
		}
	}
}

// Find returns the place of the value at path, or of its key if that is wanted or
// the value is no scalar. For a missing value it is the place of its parent.
func (n Node) Find(path string, wantKey bool) (place Place, found bool) {
	for node, rest := range n.Descend(path) {
		place, found = node.keyAt, rest == ""
		if found && !wantKey && node.kind != tree.Null && node.kind != tree.List && node.kind != tree.Map {
			place = node.at
		}
	}
	return place, found
}

func (n Node) step(path string) (next Node, rest string, ok bool) {
	inBrackets, bracketed := strings.CutPrefix(path, "[")
	if !bracketed {
		return n.field(strings.TrimPrefix(path, "."))
	}
	number, _, _ := strings.Cut(inBrackets, "]")
	index, err := strconv.Atoi(number)
	for i, item := range n.Items() {
		if n.kind == tree.List && err == nil && i == index {
			return item, inBrackets[min(len(number)+1, len(inBrackets)):], true
		}
		if after, match := strings.CutPrefix(inBrackets, item.key+"]"); n.kind == tree.Map && match && (after == "" || after[0] == '.' || after[0] == '[') {
			return item, after, true
		}
	}
	return Node{}, "", false
}

// field prefers the exact key to one in the wrong case, or one joined to its value.
func (n Node) field(path string) (next Node, rest string, ok bool) {
	name := path
	if end := strings.IndexAny(path, ".["); end >= 0 {
		name, rest = path[:end], path[end:]
	}
	if n.kind != tree.Map {
		return Node{}, "", false
	}
	for _, item := range n.Items() {
		if item.key == name {
			return item, rest, true
		}
		if key, _, _ := strings.Cut(item.key, ":"); strings.EqualFold(key, name) {
			next, ok = item, true
		}
	}
	return next, rest, ok
}
