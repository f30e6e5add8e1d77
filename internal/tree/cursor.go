package tree

import "strings"

// cursor passes over the tokens of YAML for the surveyor.
type cursor struct {
	text              string
	offset, lineStart int
	// lost is set once the rest of the text has been given up.
	lost bool
}

func (c *cursor) stop() { c.offset, c.lost = len(c.text), true }

// at returns the byte at offset i, or 0 past the end.
func (c *cursor) at(i int) byte {
	if i < len(c.text) {
		return c.text[i]
	}
	return 0
}

func (c *cursor) peek() byte { return c.at(c.offset) }

// column counts from 0, and is -1 at the end.
func (c *cursor) column() int {
	if c.offset == len(c.text) {
		return -1
	}
	return c.offset - c.lineStart
}

func (c *cursor) take(want byte) bool {
	if c.peek() != want {
		return false
	}
	c.offset++
	return true
}

func isBlank(c byte) bool { return c <= ' ' }

func isFlowIndicator(c byte) bool { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' }

func (c *cursor) atIndicator(want byte) bool { return c.peek() == want && isBlank(c.at(c.offset+1)) }

func (c *cursor) atProperty() bool { return c.peek() == '&' || c.peek() == '!' }

func (c *cursor) skipSpaces() {
	for c.peek() == ' ' || c.peek() == '\t' {
		c.offset++
	}
}

// restOfLine passes and returns what is left before the line's end.
func (c *cursor) restOfLine() string {
	rest := c.text[c.offset:]
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		rest = rest[:end]
	}
	c.offset += len(rest)
	return rest
}

// skipBlank passes white space and comments.
func (c *cursor) skipBlank() {
	for {
		switch c.skipSpaces(); c.peek() {
		case '#':
			c.restOfLine()
		case '\n':
			c.offset++
			c.lineStart = c.offset
		case '\r':
			c.offset++
		default:
			return
		}
	}
}

// word passes and returns an anchor, an alias or a tag.
func (c *cursor) word() string {
	start := c.offset
	for !isBlank(c.peek()) && (c.text[start] == '!' || !isFlowIndicator(c.peek())) {
		c.offset++
	}
	word := c.text[start:c.offset]
	// Parsers differ on where a name with other characters ends.
	if word[0] != '!' && strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != "" {
		c.stop()
	}
	return word
}

// keyLength returns the length of the key that starts here, with its colon, or 0.
func (c *cursor) keyLength() int {
	const longest = 1024 // YAML's own limit.
	key := cursor{text: c.text[c.offset:min(c.offset+longest, len(c.text))]}
	for ; key.atProperty(); key.skipSpaces() {
		key.word()
	}
	switch key.peek() {
	case '[', '{', '#', '|', '>':
		return 0
	case '"', '\'':
		key.quoted()
		if key.skipSpaces(); key.atIndicator(':') {
			return key.offset + 1
		}
		return 0
	}
	for i := key.offset; i < len(key.text) && key.text[i] != '\n'; i++ {
		switch b := key.text[i]; {
		case b == ':' && isBlank(c.at(c.offset+i+1)):
			return i + 1
		case b == '#' && isBlank(key.text[i-1]):
			return 0
		}
	}
	return 0
}

// quoted passes a string in quotes, and returns the least length that its value can have.
func (c *cursor) quoted() (length int) {
	quote := c.peek()
	for c.offset++; c.offset < len(c.text); c.offset++ {
		switch b := c.text[c.offset]; {
		case b == '\\' && quote == '"':
			c.offset++
			length -= len("0001F600") // The digits of the longest escape.
		case b == '\'' && quote == b && c.at(c.offset+1) == b:
			c.offset++
		case b == quote:
			c.offset++
			return max(length, 0)
		case !isBlank(b):
			length++
		}
	}
	c.stop()
	return 0
}

// blockScalar passes a plain, literal or folded scalar, which takes every line that is
// indented more than parent. It returns the least length that its value can have.
func (c *cursor) blockScalar(parent int) (length int) {
	if c.peek() == '|' || c.peek() == '>' {
		c.restOfLine()
	}
	for c.skipBlank(); c.column() > parent; c.skipBlank() {
		line := c.restOfLine()
		if comment := strings.IndexByte(line, '#'); comment >= 0 {
			line = line[:comment]
		}
		length += len(strings.TrimSpace(line))
	}
	return length
}

// flowScalar passes a plain scalar inside brackets or braces.
func (c *cursor) flowScalar() {
	for ; c.offset < len(c.text); c.offset++ {
		if b := c.text[c.offset]; isFlowIndicator(b) || b == ':' && isBlank(c.at(c.offset+1)) || b == '#' && isBlank(c.text[c.offset-1]) {
			return
		}
	}
}
