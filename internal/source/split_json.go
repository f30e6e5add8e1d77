package source

import "bytes"

// jsonDocument takes the JSON object that follows, if it is one of several in a row or a
// large list. Like kubectl, it leaves a lone one to be read as YAML if need be.
func (s *splitter) jsonDocument() (chunk Chunk, ok bool) {
	start := s.skipSpace(0)
	if !s.objectAt(start) {
		return Chunk{}, false
	}
	var brackets brackets
	end := s.findClose(&brackets, start, s.cutFrom())
	if end < 0 && brackets.itemsAt == 0 {
		end = s.findClose(&brackets, brackets.offset, s.limits.Bytes)
	}
	switch {
	case end < 0 && brackets.itemsAt > 0 && brackets.offset >= s.cutFrom():
		chunk = s.jsonList(brackets.itemsAt)
	case end >= 0 && (s.inJSON || s.objectAt(s.skipSpace(end))):
		chunk = s.take(end)
		chunk.onlyJSON = true
	default:
		return Chunk{}, false
	}
	s.inJSON = true
	s.advance(s.skipSpace(0))
	return chunk, true
}

// objectAt tells the start of a JSON object from that of a template or a YAML map.
func (s *splitter) objectAt(i int) bool {
	if !s.has(i+1) || s.buf[i] != '{' {
		return false
	}
	inner := s.skipSpace(i + 1)
	return s.has(inner+1) && (s.buf[inner] == '"' || s.buf[inner] == '}')
}

func (s *splitter) skipSpace(i int) int {
	for limit := i + s.limits.Bytes; i <= limit && s.has(i+1) && isSpace(s.buf[i]); {
		i++
	}
	return i
}

// brackets is the state of a search for the end of a JSON value. It can be resumed at offset.
type brackets struct {
	offset, depth int
	quoted        bool
	// itemsAt is the offset after the "[" of a top-level "items".
	itemsAt int
	// broken is set at what JSON cannot hold: a line end in a string, or a separator.
	broken bool
}

var bracketBytes = [256]bool{'\n': true, '"': true, '\\': true, '{': true, '}': true, '[': true, ']': true}

// findClose returns the offset after the bracket that ends a value, or -1 if there is
// none up to limit.
func (s *splitter) findClose(b *brackets, i, limit int) int {
	for ; i < limit && !b.broken && (i < len(s.buf) || s.has(i+1)); i++ {
		for text := s.buf[:min(len(s.buf), limit)-1]; i < len(text) && !bracketBytes[text[i]]; {
			i++
		}
		switch c := s.buf[i]; {
		case c == '\n':
			b.broken = b.quoted || s.separatorAt(i+1)
		case c == '"':
			b.quoted = !b.quoted
		case b.quoted && c == '\\' && s.has(i+2):
			i++
		case b.quoted:
		case c == '{' || c == '[':
			b.depth++
			if c == '[' && b.depth == 2 && endsWithItemsKey(s.buf[:i]) {
				b.itemsAt = i + 1
			}
		case c == '}' || c == ']':
			b.depth--
			if b.depth == 0 {
				return i + 1
			}
		}
	}
	b.offset = i
	return -1
}

func endsWithItemsKey(text []byte) bool {
	key, hasColon := bytes.CutSuffix(bytes.TrimSpace(text), []byte(":"))
	return hasColon && bytes.HasSuffix(bytes.TrimSpace(key), []byte(`"items"`))
}
