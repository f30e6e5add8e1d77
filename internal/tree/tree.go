// Package tree parses one YAML or JSON document into the values that kubectl would
// send, each with the place where it is written.
package tree

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/trail"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node. An Invalid one has been reported already.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
	Invalid
)

// Position is a line and a column in characters, both counted from 1.
type Position struct{ Line, Column int32 }

// Node is one value. Aliases and merge keys are resolved, and keys are unique.
type Node struct {
	Kind Kind
	// Key and KeyAt are set on the items of a Map.
	Key   string
	KeyAt Position
	At    Position
	// Text is the value of a String, and how any other scalar is written.
	Text  string
	Items []Node
}

// Get returns the value of a key, or nil. A nil node has no keys.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for i := range n.Items {
		if n.Items[i].Key == key {
			return &n.Items[i]
		}
	}
	return nil
}

// StringAt returns the value of a key if it is a string, and otherwise "".
func (n *Node) StringAt(key string) string {
	if value := n.Get(key); value != nil && value.Kind == String {
		return value.Text
	}
	return ""
}

// Limits bound the work that one document may cause. Zero means the default.
type Limits struct {
	Bytes, Depth, AliasExpansion int
}

// OrDefault fills in the limits that are not set.
func (l Limits) OrDefault() Limits {
	return Limits{
		Bytes:          cmp.Or(max(l.Bytes, 0), 64<<20),
		Depth:          cmp.Or(max(l.Depth, 0), 200),
		AliasExpansion: cmp.Or(max(l.AliasExpansion, 0), 100),
	}
}

// Document is a parsed chunk.
type Document struct {
	// Root is nil if the text could not be read; the last finding says why, and
	// FailedAt where.
	Root     *Node
	FailedAt Position
	Findings finding.List
	// Directives are the ends of comments, from DirectivePrefix on.
	Directives []string
}

// DirectivePrefix marks a comment that is addressed to machinespec.
const DirectivePrefix = "machinespec:ignore"

// Parse reads one chunk.
func Parse(chunk stream.Chunk, limits Limits) Document {
	b := builder{chunk: chunk, limits: limits.OrDefault(), findings: slices.Clone(chunk.Findings)}
	var root Node
	switch {
	case chunk.Text == "" && len(chunk.Findings) > 0:
		return Document{Findings: b.findings, FailedAt: b.position(1, 1)}
	case b.tooManyValues(), len(chunk.Text) >= surveyFrom && b.survey():
	case chunk.JSON:
		root = b.parseJSON()
	default:
		var isPlain bool
		if root, isPlain = b.parsePlain(); !isPlain {
			root = b.parseYAML()
		}
	}
	if chunk.Damaged {
		b.reportDamage(&root)
	}
	if b.failure != nil {
		return Document{Findings: append(slices.Clone(chunk.Findings), *b.failure), FailedAt: b.failedAt}
	}
	return Document{Root: &root, Findings: b.findings, Directives: b.directives}
}

// builder holds what reading YAML and reading JSON share.
type builder struct {
	chunk      stream.Chunk
	limits     Limits
	trail      trail.Trail
	findings   finding.List
	reported   int // bytes of findings
	directives []string
	failure    *finding.Finding
	failedAt   Position
}

// position turns a place in the chunk into one in its file.
func (b *builder) position(line, column int) Position {
	if line <= 1 {
		line, column = 1, column+max(b.chunk.Column, 1)-1
	}
	return Position{clamp(line + max(b.chunk.Line, 1) - 1), clamp(max(column, 1))}
}

func clamp(n int) int32 { return int32(min(n, math.MaxInt32)) } //nolint:gosec // Bounded right here.

func (b *builder) report(f finding.Finding) {
	const budget = 32 << 20
	b.findings = append(b.findings, f)
	if b.reported += len(f.Path) + len(f.Message) + 200; b.reported > budget {
		b.fail(b.position(1, 1), rules.Limit.At(nil, "reading stopped after %d faults in the document, such as: %s", len(b.findings), f.Message))
	}
}

// bytesPerValue turns the limit on size into one on values, which is what memory follows.
const bytesPerValue = 16

func (l Limits) values() int { return max(l.Bytes/bytesPerValue, aliasFloor) }

func (b *builder) tooManyValues() bool {
	most, text := b.limits.values(), b.chunk.Text
	if len(text) <= most || strings.Count(text, ",") <= most && (b.chunk.JSON || strings.Count(text, ",")+strings.Count(text, "\n") <= most) {
		return false
	}
	b.fail(b.position(1, 1), rules.Limit.At(nil, "the document has more than the %d lines and commas that the limit of %s allows", most, stream.Size(b.limits.Bytes)))
	return true
}

// fail gives up on the document. The first cause is kept.
func (b *builder) fail(at Position, f finding.Finding) {
	if b.failure == nil {
		b.failure, b.failedAt = &f, at
	}
}

func (b *builder) tooDeep(at Position) {
	b.fail(at, rules.Limit.At(nil, "the document nests deeper than the limit of %d levels", b.limits.Depth))
}

func (b *builder) reportDamage(n *Node) {
	if strings.ContainsRune(n.Key+n.Text, '\uFFFD') {
		b.report(rules.DamagedText.At(b.trail.Path(), "%s holds bytes that are not UTF-8; kubectl replaces each with U+FFFD", b.trail.Subject()).
			WithHint("save the file as UTF-8"))
	}
	for i := 0; i < len(n.Items) && b.failure == nil; i++ {
		if n.Kind == Map {
			b.trail.Field(n.Items[i].Key)
		} else {
			b.trail.Index(i)
		}
		b.reportDamage(&n.Items[i])
		b.trail.Pop()
	}
}
