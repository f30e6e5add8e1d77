package source

import "strings"

// Embedded returns the documents in a string, such as an inline patch. In a literal block
// they have the lines and columns of the file. Anywhere else, escapes and folding leave
// no such relation, and every value is placed at the string.
func (n *Node) Embedded(limits Limits) []Document {
	if n.Kind != String {
		return nil
	}
	var docs []Document
	for chunk := range Chunks(n.Source.File, []byte(n.Text), limits) {
		chunk = chunk.Whole()
		chunk.Outer = n
		if n.Style == Literal {
			chunk.first.Line = max(chunk.first.Line, 1) + n.Source.Position(n.Span.Start).Line
			chunk.indent = n.Source.indent + n.blockIndent()
		}
		docs = append(docs, chunk.Parse())
	}
	return docs
}

// blockIndent returns how many spaces were taken from each line of a literal block.
func (n *Node) blockIndent() int {
	_, written, _ := strings.Cut(n.Source.Text[n.Span.Start:n.Span.End], "\n")
	indent := func(text string) int {
		for line := range strings.Lines(text) {
			if strings.TrimSpace(line) != "" {
				return len(line) - len(strings.TrimLeft(line, " "))
			}
		}
		return 0
	}
	return max(indent(written)-indent(n.Text), 0)
}

// Placed returns the root, with places that are good for findings. See [Node.Embedded].
func (d Document) Placed() *Node {
	outer := d.Source.Outer
	if d.Root == nil || outer == nil || outer.Kind != String || outer.Style == Literal {
		return d.Root
	}
	return d.Root.Clone().PlaceAllAt(outer)
}

// PlaceAt gives n the place of another node, and returns n.
func (n *Node) PlaceAt(other *Node) *Node {
	n.Source, n.Span, n.KeySpan, n.KeyStyle = other.Source, other.Span, other.KeySpan, other.KeyStyle
	n.Style = Plain
	if other.IsCollection() && !n.IsCollection() {
		n.Span = other.KeyPlace().Span
	}
	if n.Kind == other.Kind && n.Text == other.Text || !n.IsCollection() && other.Style < Literal {
		n.Style = other.Style
	}
	return n
}

// PlaceAllAt is [Node.PlaceAt] for n and all that is inside it.
func (n *Node) PlaceAllAt(other *Node) *Node {
	for i := range n.Items {
		n.Items[i].PlaceAllAt(other)
	}
	return n.PlaceAt(other)
}

// Rename says that the document comes from another file, which starts after the given offset's line.
func (s *Source) Rename(file string, offset int) {
	s.File, s.first = file, Position{Line: -strings.Count(s.Text[:offset], "\n"), Column: 1}
	s.renamed = true
}

// Whole returns the text of a file that is not YAML as one string.
func Whole(file, text string) *Node {
	return &Node{Kind: String, Text: text, Source: &Source{File: file, Text: text}, Span: span(0, len(text))}
}

// Part returns some of the bytes of a [Whole].
func (n *Node) Part(start, end int) *Node {
	return &Node{Kind: String, Text: n.Text[start:end], Source: n.Source, Span: span(start, end)}
}
