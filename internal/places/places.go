// Package places remembers where each value of a document is written, in a small
// part of the memory that its parsed nodes take.
package places

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// Source is the text of one document and the places of its values.
type Source struct {
	text         string
	line, column int
	json         bool
	// table holds the nodes in document order, as appendNode writes them.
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
	key    []byte
	// keyAt is the same as at for a value that has no key.
	keyAt, at Place
	// The items of a list or map lie between first and end in the table.
	first, end int
}

// Place is a span of one line. Lines and columns count from 1, in characters.
type Place struct {
	Line, Column, Width int
}

const secretFlag = 0x80

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// New indexes a document that parsed, and returns its top node.
func New(chunk stream.Chunk, doc tree.Document) Node {
	s := &Source{text: chunk.Text, line: chunk.Line, column: chunk.Column, json: chunk.JSON}
	buf, _ := scratch.Get().(*[]byte)
	*buf = s.appendNode((*buf)[:0], doc.Root)
	s.table = bytes.Clone(*buf)
	scratch.Put(buf)
	s.ignores, s.silenced = findIgnores(chunk, doc.Directives)
	return s.nodeAt(0)
}

func (s *Source) appendNode(out []byte, n *tree.Node) []byte {
	head := byte(n.Kind)
	if kind := n.StringAt("kind"); strings.EqualFold(kind, "Secret") || strings.EqualFold(kind, "SecretList") {
		head |= secretFlag
	}
	keyAt := cmp.Or(n.KeyAt, n.At)
	out = append(out, head)
	for _, number := range [...]int{
		len(n.Key), int(keyAt.Line) - s.line, int(keyAt.Column),
		int(n.At.Line - keyAt.Line), int(n.At.Column), utf8.RuneCountInString(n.Text),
	} {
		out = binary.AppendVarint(out, int64(number))
	}
	out = append(out, n.Key...)
	if n.Kind != tree.List && n.Kind != tree.Map {
		return out
	}
	out = append(out, 0, 0, 0, 0)
	first := len(out)
	for i := range n.Items {
		out = s.appendNode(out, &n.Items[i])
	}
	binary.LittleEndian.PutUint32(out[first-4:], uint32(len(out)-first)) //nolint:gosec // The size limit keeps a table far below 4 GiB.
	return out
}

func (s *Source) nodeAt(offset int) Node {
	head := s.table[offset]
	offset++
	next := func() int {
		number, size := binary.Varint(s.table[offset:])
		offset += size
		return int(number)
	}
	n := Node{source: s, kind: tree.Kind(head &^ secretFlag), secret: head&secretFlag != 0}
	keyLength := next()
	n.keyAt = Place{Line: s.line + next(), Column: next()}
	n.at = Place{Line: n.keyAt.Line + next(), Column: next(), Width: next()}
	n.key, n.first = s.table[offset:offset+keyLength], offset+keyLength
	n.keyAt.Width, n.end = utf8.RuneCount(n.key), n.first
	if n.kind == tree.List || n.kind == tree.Map {
		n.first += 4
		n.end = n.first + int(binary.LittleEndian.Uint32(s.table[n.end:]))
	}
	return n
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
		if after, match := strings.CutPrefix(inBrackets, string(item.key)+"]"); n.kind == tree.Map && match && (after == "" || after[0] == '.' || after[0] == '[') {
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
		if string(item.key) == name {
			return item, rest, true
		}
		if key, _, _ := bytes.Cut(item.key, []byte(":")); strings.EqualFold(string(key), name) {
			next, ok = item, true
		}
	}
	return next, rest, ok
}
