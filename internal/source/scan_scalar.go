package source

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

// word reads a quoted scalar, or the part of a plain one that is on this line.
// The bytes of the class ends may end a plain one.
func (s *scanner) word(n *Node, ends uint8) {
	start := s.pos
	switch c := s.peek(); {
	case c == '"' || c == '\'':
		s.quoted(n)
	case classes[c]&(indicator|blank) == 0,
		classes[s.at(start+1)]&blank == 0 && (c == '-' || ends == endsPlain && (c == '?' || c == ':')):
		s.pos = s.plainEnd(start, ends)
		n.Style, n.Text, n.Span, s.end = Plain, s.text[start:s.pos], span(start, s.pos), s.pos
	default:
		s.stop()
	}
}

// plainEnd returns where the plain text that starts at offset i ends on its line.
func (s *scanner) plainEnd(i int, ends uint8) int {
	text, end := s.text, i
	for {
		start := i
		for i < len(text) && classes[text[i]]&ends == 0 {
			i++
		}
		if i > start {
			end = i
		}
		switch c := s.at(i); {
		case c == ':' && classes[s.at(i+1)]&blank == 0:
			i++
			end = i
		case (c == ' ' || c == '\t') && s.at(i+1) != '#':
			i++
		default:
			return end
		}
	}
}

// continuePlain adds the later lines of a plain scalar, which are indented more than parent.
func (s *scanner) continuePlain(n *Node, parent int, ends uint8) {
	var folded []byte
	for s.reading() {
		pos, lineStart := s.pos, s.lineStart
		s.skipSpacesAndTabs()
		lineEnds := 0
		for s.skipLineEnd() {
			lineEnds++
			s.skipSpaces()
		}
		if s.peek() == '\t' {
			s.stop()
			return
		}
		end := s.pos
		if lineEnds > 0 && s.column() > parent && s.peek() != '#' {
			end = s.plainEnd(s.pos, ends)
		}
		if end == s.pos {
			s.pos, s.lineStart = pos, lineStart
			break
		}
		if folded == nil {
			folded = []byte(n.Text)
		}
		folded = append(appendFold(folded, lineEnds), s.text[s.pos:end]...)
		s.pos, s.end, n.Span.End = end, end, span(0, end).End
	}
	if folded != nil {
		n.Text = string(folded)
	}
}

// appendFold appends what line ends stand for in a folded scalar: a space for one,
// and otherwise all but the first.
func appendFold(out []byte, lineEnds int) []byte {
	if lineEnds == 1 {
		return append(out, ' ')
	}
	return appendLineEnds(out, lineEnds-1)
}

func appendLineEnds(out []byte, count int) []byte {
	for range count {
		out = append(out, '\n')
	}
	return out
}

// simpleString reads a string in quotes if it has one line and no escapes, as most have.
func (s *scanner) simpleString(n *Node) bool {
	text, quote, i := s.text, s.peek(), s.pos+1
	for i < len(text) && classes[text[i]]&endsJSONString == 0 && text[i] != quote {
		i++
	}
	if s.at(i) != quote || quote == '\'' && s.at(i+1) == quote {
		return false
	}
	s.finishString(n, s.pos, i+1, text[s.pos+1:i])
	return true
}

func (s *scanner) finishString(n *Node, start, end int, value string) {
	n.Style, n.Text, n.Span, s.pos, s.end = DoubleQuoted, value, span(start, end), end, end
	if s.text[start] == '\'' {
		n.Style = SingleQuoted
	}
}

func (s *scanner) quoted(n *Node) {
	if s.simpleString(n) {
		return
	}
	start, quote := s.pos, s.peek()
	var value []byte
	for s.pos++; s.reading(); {
		switch c := s.peek(); {
		case s.pos >= len(s.text):
			s.pos = start
			s.stop()
		case c == '\'' && quote == c && s.at(s.pos+1) == c:
			value, s.pos = append(value, c), s.pos+2
		case c == quote:
			s.finishString(n, start, s.pos+1, string(value))
			return
		case c == '\\' && quote == '"':
			value = s.appendEscape(value)
		case classes[c]&blank != 0:
			value = s.appendQuotedSpace(value)
		default:
			value, s.pos = append(value, c), s.pos+1
		}
	}
}

// skipBlankLines passes white space, and returns how many line ends were in it.
func (s *scanner) skipBlankLines() (lineEnds int) {
	for s.skipSpacesAndTabs(); s.skipLineEnd(); s.skipSpacesAndTabs() {
		lineEnds++
	}
	return lineEnds
}

func (s *scanner) appendQuotedSpace(value []byte) []byte {
	start := s.pos
	if lineEnds := s.skipBlankLines(); lineEnds > 0 {
		return appendFold(value, lineEnds)
	}
	return append(value, s.text[start:s.pos]...)
}

// The escapes of one character, and what each stands for.
const (
	yamlEscapes, yamlEscaped = "0abt\tnvfre \"'\\", "\x00\a\b\t\t\n\v\f\r\x1b \"'\\"
	jsonEscapes, jsonEscaped = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
)

func (s *scanner) appendEscape(value []byte) []byte {
	s.pos++
	if s.skipLineEnd() {
		return appendLineEnds(value, s.skipBlankLines())
	}
	c := s.peek()
	if i := strings.IndexByte(yamlEscapes, c); i >= 0 {
		s.pos++
		return append(value, yamlEscaped[i])
	}
	digits := map[byte]int{'x': 2, 'u': 4, 'U': 8}[c]
	hex := s.text[min(s.pos+1, len(s.text)):min(s.pos+1+digits, len(s.text))]
	code, err := strconv.ParseUint(hex, 16, 31)
	if err != nil || len(hex) < digits || !utf8.ValidRune(rune(code)) {
		s.pos--
		s.stop()
		return value
	}
	s.pos += 1 + digits
	return utf8.AppendRune(value, rune(code))
}

func (s *scanner) jsonString(n *Node) {
	if s.peek() != '"' {
		s.stop()
		return
	}
	if s.simpleString(n) {
		return
	}
	start, end := s.pos, s.pos+1
	for end < len(s.text) && s.text[end] != '"' && s.text[end] >= ' ' {
		if s.text[end] == '\\' {
			end++
		}
		end++
	}
	if s.at(end) != '"' {
		s.pos = min(end, len(s.text))
		s.stop()
		return
	}
	value, ok := unescapeJSON(s.text[start : end+1])
	if !ok {
		s.stop()
		return
	}
	s.finishString(n, start, end+1, value)
}

// unescapeJSON leaves \u, with its surrogate pairs, to encoding/json.
func unescapeJSON(quoted string) (string, bool) {
	var value strings.Builder
	value.Grow(len(quoted))
	for rest := quoted[1 : len(quoted)-1]; ; {
		plain, escape, found := strings.Cut(rest, `\`)
		value.WriteString(plain)
		if !found {
			return value.String(), true
		}
		i := strings.IndexByte(jsonEscapes, escape[0])
		if i < 0 {
			var text string
			err := json.Unmarshal([]byte(quoted), &text)
			return text, err == nil
		}
		value.WriteByte(jsonEscaped[i])
		rest = escape[1:]
	}
}

// blockScalar reads a literal or folded scalar, in a block that is indented by parent.
func (s *scanner) blockScalar(n *Node, parent int) {
	start := s.pos
	n.Style = Literal
	if s.peek() == '>' {
		n.Style = Folded
	}
	chomping, indent := s.blockHeader(parent)
	lineEnds, deepest := s.skipIndentation(indent)
	if indent == 0 {
		indent = max(deepest, parent+1, 1)
	}
	var value []byte
	hasLines, wasIndented := false, false
	for s.column() == indent {
		lineStart, isIndented := s.pos, s.peek() == ' ' || s.peek() == '\t'
		if n.Style == Folded && hasLines && !wasIndented && !isIndented {
			value = appendFold(value, lineEnds)
		} else {
			value = appendLineEnds(value, lineEnds)
		}
		s.skipToLineEnd()
		line := strings.TrimSuffix(s.text[lineStart:s.pos], "\r")
		value, s.end, hasLines, wasIndented = append(value, line...), lineStart+len(line), true, isIndented
		lineEnds, _ = s.skipIndentation(indent)
	}
	switch {
	case chomping == '+':
		value = appendLineEnds(value, lineEnds)
	case chomping != '-' && hasLines:
		value = appendLineEnds(value, min(lineEnds, 1))
	}
	n.Text, n.Span = string(value), span(start, s.end)
}

// blockHeader passes the first line of a block scalar. The indentation is 0 unless it is given.
func (s *scanner) blockHeader(parent int) (chomping byte, indent int) {
	for s.pos++; ; s.pos++ {
		if c := s.peek(); chomping == 0 && (c == '+' || c == '-') {
			chomping = c
		} else if indent == 0 && '1' <= c && c <= '9' {
			indent = max(parent, 0) + int(c-'0')
		} else {
			break
		}
	}
	s.end = s.pos
	s.skipSpacesAndTabs()
	if !s.atLineEnd() {
		s.stop()
	}
	s.skipToLineEnd()
	s.skipLineEnd()
	return chomping, indent
}

// skipIndentation passes line ends, and after each up to indent spaces, or all if it is 0.
func (s *scanner) skipIndentation(indent int) (lineEnds, deepest int) {
	for {
		for s.peek() == ' ' && (indent == 0 || s.pos-s.lineStart < indent) {
			s.pos++
		}
		deepest = max(deepest, s.pos-s.lineStart)
		if s.peek() == '\t' && (indent == 0 || s.pos-s.lineStart < indent) {
			s.stop()
		}
		if !s.skipLineEnd() {
			return lineEnds, deepest
		}
		lineEnds++
	}
}
