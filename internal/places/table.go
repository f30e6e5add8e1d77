package places

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

const secretFlag = 0x80

// indexer writes a table. Each node is a byte for its kind, some varints for its key
// and its place, and for a list or map the length of its items, which follow it.
type indexer struct {
	*Source
	out []byte
	// cursor is how far into the text the nodes so far must reach.
	cursor int
}

var indexers = sync.Pool{New: func() any { return new(indexer) }}

// New indexes a document that parsed, and returns its top node. The strings of doc
// keep their values, but come to share the memory of the text where they can.
func New(chunk stream.Chunk, doc tree.Document) Node {
	s := &Source{text: chunk.Text, line: chunk.Line, column: chunk.Column, json: chunk.JSON}
	x, _ := indexers.Get().(*indexer)
	*x = indexer{Source: s, out: x.out[:0]}
	x.add(doc.Root)
	s.table, x.Source = bytes.Clone(x.out), nil
	indexers.Put(x)
	s.ignores, s.silenced = findIgnores(chunk, doc.Directives)
	return s.nodeAt(0)
}

func (x *indexer) add(n *tree.Node) {
	head := byte(n.Kind)
	if kind := n.StringAt("kind"); strings.EqualFold(kind, "Secret") || strings.EqualFold(kind, "SecretList") {
		head |= secretFlag
	}
	keyAt, keyOffset := cmp.Or(n.KeyAt, n.At), x.share(&n.Key)
	if x.share(&n.Text) < 0 {
		x.cursor = min(x.cursor+len(n.Text), len(x.text))
	}
	x.out = append(x.out, head)
	for _, number := range [...]int{
		len(n.Key), keyOffset, int(keyAt.Line) - x.line, int(keyAt.Column),
		int(n.At.Line - keyAt.Line), int(n.At.Column), utf8.RuneCountInString(n.Text),
	} {
		x.out = binary.AppendVarint(x.out, int64(number))
	}
	if keyOffset < 0 {
		x.out = append(x.out, n.Key...)
	}
	if n.Kind != tree.List && n.Kind != tree.Map {
		return
	}
	x.out = append(x.out, 0, 0, 0, 0)
	first := len(x.out)
	for i := range n.Items {
		x.add(&n.Items[i])
	}
	binary.LittleEndian.PutUint32(x.out[first-4:], uint32(len(x.out)-first)) //nolint:gosec // The size limit keeps a table far below 4 GiB.
}

// share points word at where the text spells it, which saves keeping it twice, and
// returns that offset. It returns -1 if the text nearby does not.
func (x *indexer) share(word *string) int {
	const reach = 512
	i := strings.Index(x.text[x.cursor:min(x.cursor+reach, len(x.text))], *word)
	if i < 0 {
		return -1
	}
	start := x.cursor + i
	x.cursor = start + len(*word)
	*word = x.text[start:x.cursor]
	return start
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
	keyLength, keyOffset := next(), next()
	n.keyAt = Place{Line: s.line + next(), Column: next()}
	n.at = Place{Line: n.keyAt.Line + next(), Column: next(), Width: next()}
	if keyOffset >= 0 {
		n.key = s.text[keyOffset : keyOffset+keyLength]
	} else {
		n.key, offset = string(s.table[offset:offset+keyLength]), offset+keyLength
	}
	n.keyAt.Width, n.first, n.end = utf8.RuneCountInString(n.key), offset, offset
	if n.kind == tree.List || n.kind == tree.Map {
		n.first += 4
		n.end = n.first + int(binary.LittleEndian.Uint32(s.table[offset:]))
	}
	return n
}
