package stream

import "encoding/json"

// jsonValue takes the next JSON object or array, if that is what follows. Like
// kubectl, it leaves a lone value that is not valid JSON to be read as YAML.
func (s *splitter) jsonValue() (chunk Chunk, ok bool) {
	start := s.skipSpace(0)
	if !s.has(start+1) || s.buf[start] != '{' && s.buf[start] != '[' {
		return Chunk{}, false
	}
	end, closed := s.closingBracket(start)
	if !closed {
		return Chunk{}, false
	}
	next := s.skipSpace(end)
	last := !s.has(next+1) || s.buf[next] == '#' || s.buf[next-1] == '\n' && s.separatorAt(next)
	another := !last && s.objectAt(next)
	inStream := s.objectAt(start) && (another || s.inJSON)
	if !inStream && (!last && !another || !json.Valid(s.buf[start:end])) {
		return Chunk{}, false
	}
	s.advance(start)
	chunk = s.take(end - start)
	s.advance(next - end)
	chunk.JSON, chunk.ValidJSON, s.inJSON = true, !inStream, true
	return chunk, true
}

// objectAt tells the start of a JSON object from that of a template or a YAML map.
func (s *splitter) objectAt(i int) bool {
	inner := s.skipSpace(i + 1)
	return s.buf[i] == '{' && s.has(inner+1) && (s.buf[inner] == '"' || s.buf[inner] == '}')
}

func (s *splitter) skipSpace(i int) int {
	for limit := i + s.maxBytes; i <= limit && s.has(i+1) && isSpace(s.buf[i]); {
		i++
	}
	return i
}

// closingBracket returns the offset after the bracket that closes the one at start.
func (s *splitter) closingBracket(start int) (end int, closed bool) {
	depth, quoted := 0, false
	for i := start; i-start < s.maxBytes && (i < len(s.buf) || s.has(i+1)); i++ {
		switch c := s.buf[i]; {
		case 'a' <= c && c <= 'z': // Most bytes.
		case c == '\n':
			if quoted || s.separatorAt(i+1) {
				return 0, false
			}
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1, true
			}
		}
	}
	return 0, false
}
