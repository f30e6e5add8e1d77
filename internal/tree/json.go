package tree

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/machinespec/machinespec/internal/rules"
)

// jsonReader indexes text that encoding/json has found valid. The standard
// decoder keeps neither positions nor repeated keys.
type jsonReader struct {
	*builder
	text   string
	offset int
	// line and column are those of the offset counted.
	line, column, counted int
	stack                 *stack
}

func (b *builder) parseJSON() Node {
	if !b.chunk.ValidJSON && !json.Valid([]byte(b.chunk.Text)) {
		b.explainJSONError(json.Unmarshal([]byte(b.chunk.Text), new(json.RawMessage)))
		return Node{}
	}
	r := jsonReader{builder: b, text: b.chunk.Text, line: 1, column: 1, stack: newStack()}
	defer r.stack.release()
	return r.value()
}

func (b *builder) explainJSONError(err error) {
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	if strings.Contains(err.Error(), "exceeded max depth") {
		b.tooDeep(b.offsetPosition(offset))
		return
	}
	b.failSyntax(b.offsetPosition(offset), rules.Syntax.At(nil, "the JSON does not parse: %v", err))
}

// next moves to the next token and returns where it is.
func (r *jsonReader) next() Position {
	for ; ; r.offset++ {
		switch r.text[r.offset] {
		case ' ', '\t', '\r', ',', ':':
		case '\n':
			r.line, r.column, r.counted = r.line+1, 1, r.offset+1
		default:
			r.column += utf8.RuneCountInString(r.text[r.counted:r.offset])
			r.counted = r.offset
			return r.position(r.line, r.column)
		}
	}
}

func (r *jsonReader) value() Node {
	at := r.next()
	switch r.text[r.offset] {
	case '"':
		return Node{Kind: String, At: at, Text: r.string()}
	case '{':
		return Node{Kind: Map, At: at, Items: r.unique(r.items(at, '}'))}
	case '[':
		return Node{Kind: List, At: at, Items: r.items(at, ']')}
	}
	text := r.text[r.offset:]
	if end := strings.IndexAny(text, ",]} \t\r\n"); end >= 0 {
		text = text[:end]
	}
	r.offset += len(text)
	kind := resolve(text).kind
	if kind == String {
		kind = Invalid
		r.report(rules.Type.At(r.trail.Path(), "%s is too large a number", r.trail.Subject()))
	}
	return Node{Kind: kind, At: at, Text: text}
}

func (r *jsonReader) items(at Position, closer byte) []Node {
	if r.trail.Depth() >= r.limits.Depth {
		r.tooDeep(at)
	}
	start := len(r.stack.nodes)
	for r.offset++; r.failure == nil; {
		keyAt := r.next()
		if r.text[r.offset] == closer {
			r.offset++
			break
		}
		var item Node
		if closer == '}' {
			key := r.string()
			r.trail.Field(key)
			item = r.value()
			item.Key, item.KeyAt = key, keyAt
		} else {
			r.trail.Index(len(r.stack.nodes) - start)
			item = r.value()
		}
		r.trail.Pop()
		r.stack.push(item)
	}
	return r.stack.popFrom(start)
}

// unique drops, in place, the entries that a later one replaces.
func (r *jsonReader) unique(items []Node) []Node {
	all := entries{items: items[:0]}
	for i := range items {
		r.trail.Field(items[i].Key)
		r.add(&all, &items[i])
		r.trail.Pop()
	}
	return all.items
}

func (r *jsonReader) string() string {
	start := r.offset
	if text, _, _ := strings.Cut(r.text[start+1:], `"`); !strings.Contains(text, `\`) {
		r.offset += len(text) + 2
		return text
	}
	for r.offset++; r.text[r.offset] != '"'; r.offset++ {
		if r.text[r.offset] == '\\' {
			r.offset++
		}
	}
	r.offset++
	var unescaped string
	_ = json.Unmarshal([]byte(r.text[start:r.offset]), &unescaped) // Known to be valid.
	return unescaped
}
