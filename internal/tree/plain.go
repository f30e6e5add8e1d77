package tree

import "strings"

// plainReader is a short cut for the style that most manifests are in:
// nested block maps and lists of one-line scalars, in ASCII. It takes a tenth of the
// time of the YAML parser, which is otherwise half of a whole check.
//
// It never reports anything. At the first thing that it is not sure of, it gives up
// and the parser reads the document. FuzzPlain holds it to the parser's result.
type plainReader struct {
	*builder
	unread string
	// rest is what is left of the current line, which is "" only at the end of the
	// text. It starts after indent characters.
	rest         string
	line, indent int
	depth        int
	stack        *stack
	gaveUp       bool
}

func (b *builder) parsePlain() (root Node, ok bool) {
	text := b.chunk.Text
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && c != '\n' {
			return Node{}, false
		}
	}
	if strings.Contains(text, DirectivePrefix) {
		return Node{}, false
	}
	r := plainReader{builder: b, unread: text, stack: newStack()}
	defer r.stack.release()
	r.nextLine()
	root = r.block()
	return root, !r.gaveUp && r.rest == ""
}

// nextLine moves to the next line that is neither blank nor a comment.
func (r *plainReader) nextLine() {
	for r.rest = ""; r.rest == "" && r.unread != ""; {
		r.line, r.indent = r.line+1, 0
		r.rest, r.unread, _ = strings.Cut(r.unread, "\n")
		r.skip(0)
	}
}

// skip passes n characters, and the spaces and any comment after them.
func (r *plainReader) skip(n int) {
	for n < len(r.rest) && r.rest[n] == ' ' {
		n++
	}
	if n < len(r.rest) && r.rest[n] == '#' && (n == 0 || r.rest[n-1] == ' ') {
		n = len(r.rest)
	}
	r.rest, r.indent = r.rest[n:], r.indent+n
}

func (r *plainReader) here() Position { return r.position(r.line, r.indent+1) }

func (r *plainReader) giveUp() Node {
	r.gaveUp = true
	return Node{}
}

func (r *plainReader) atItem() bool { return strings.HasPrefix(r.rest, "- ") }

// block reads the list or map that starts here. A line that is indented like none of
// the open blocks ends them all, and parsePlain then finds it unread.
func (r *plainReader) block() Node {
	if r.depth++; r.depth >= r.limits.Depth || r.rest == "" {
		return r.giveUp()
	}
	n, indent, start := Node{Kind: Map, At: r.here()}, r.indent, len(r.stack.nodes)
	if r.atItem() {
		n.Kind = List
	}
	for !r.gaveUp && r.rest != "" && r.indent == indent && r.atItem() == (n.Kind == List) {
		var item Node
		if n.Kind == List {
			item = r.item()
		} else {
			item = r.entry(start)
		}
		r.stack.push(item)
	}
	n.Items = r.stack.popFrom(start)
	r.depth--
	return n
}

func (r *plainReader) item() Node {
	if r.skip(1); r.key() != "" {
		return r.block()
	}
	return r.scalar()
}

// entry reads a key and its value. Its map's earlier entries are on the stack from start on.
func (r *plainReader) entry(start int) Node {
	const mostKeys = 100 // Looking for a repeated one takes quadratic time.
	key, keyAt, indent := r.key(), r.here(), r.indent
	earlier := Node{Kind: Map, Items: r.stack.nodes[start:]}
	if key == "" || len(earlier.Items) > mostKeys || earlier.Get(key) != nil {
		return r.giveUp()
	}
	var value Node
	if r.skip(len(key) + 1); r.rest != "" {
		value = r.scalar()
	} else if r.nextLine(); r.indent > indent || r.indent == indent && r.atItem() {
		value = r.block()
	} else {
		return r.giveUp()
	}
	value.Key, value.KeyAt = key, keyAt
	return value
}

// key returns the simple key that the line goes on with, or "".
func (r *plainReader) key() string {
	const longest = 512
	for i := range min(len(r.rest), longest) {
		switch c := r.rest[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && ('0' <= c && c <= '9' || c == '.' || c == '/' || c == '-' || c == '_'):
		case c == ':' && (i+1 == len(r.rest) || r.rest[i+1] == ' ') && !NeedsQuotes(r.rest[:i]):
			return r.rest[:i]
		default:
			return ""
		}
	}
	return ""
}

// scalar reads a value that ends its line.
func (r *plainReader) scalar() Node {
	n, width := Node{Kind: String, At: r.here()}, 2
	switch {
	case r.rest == "":
		return r.giveUp()
	case strings.HasPrefix(r.rest, "{}"):
		n.Kind = Map
	case strings.HasPrefix(r.rest, "[]"):
		n.Kind = List
	case r.rest[0] == '"' || r.rest[0] == '\'':
		var closed bool
		if n.Text, _, closed = strings.Cut(r.rest[1:], r.rest[:1]); !closed || strings.Contains(n.Text, `\`) {
			return r.giveUp()
		}
		width += len(n.Text)
	default:
		n.Text, _, _ = strings.Cut(r.rest, " #")
		n.Text = strings.TrimRight(n.Text, " ")
		n.Kind, width = resolve(n.Text).kind, len(n.Text)
		const indicators = "-?:,[]{}#&*!|>%@`"
		if n.Kind == Invalid || strings.IndexByte(indicators, n.Text[0]) >= 0 || strings.Contains(n.Text, ": ") || n.Text[width-1] == ':' {
			return r.giveUp()
		}
	}
	if r.skip(width); r.rest != "" {
		return r.giveUp()
	}
	r.nextLine()
	return n
}
