package source

import (
	"strings"
	"unicode/utf8"
)

// scanner reads JSON, and the YAML that people and tools ordinarily write. It never
// guesses: at a tag, an explicit key, an odd tab or line end, or a mistake, it stops.
// FuzzScanner compares what it accepts with kubectl's reading.
type scanner struct {
	*builder
	text           string
	pos, lineStart int
	// end is where the last value ended.
	end  int
	json bool

	fieldsFor FieldsFor
	// fields are those wanted of the current value; unwanted is set inside any other.
	fields   Fields
	unwanted bool
	// merges counts the open merge keys, which the trail does not.
	merges int

	stopped   bool
	stoppedAt int
}

// attempt is the outcome of a scan. If the scanner stopped, there is no document.
type attempt struct {
	Document
	stopped   bool
	stoppedAt int
}

// scan first tries a large text against the limits, as building its nodes only to refuse
// it would take seconds.
func scan(source *Source, r reading, json bool) attempt {
	const large = 1 << 20
	if len(source.Text) > large && source.limits != noLimits {
		if tried := scanOnce(source, reading{}, json, true); tried.Root == nil {
			return tried
		}
	}
	return scanOnce(source, r, json, false)
}

func scanOnce(source *Source, r reading, json, dry bool) attempt {
	s := scanner{builder: newBuilder(source), text: source.Text, pos: source.start, json: json, fieldsFor: r.wanted}
	s.dry, s.spare = dry, r.spare
	defer s.release()
	s.lineStart = strings.LastIndexByte(s.text[:s.pos], '\n') + 1
	if !json {
		if offset := firstUnusual(s.text, s.pos); offset >= 0 {
			return attempt{stopped: true, stoppedAt: offset}
		}
	}
	root := new(Node)
	if json {
		s.skipFlowSpace()
		s.flowValue(root)
		s.json = false // kubectl reads what follows the last value as YAML, so a comment may.
		s.skipFlowSpace()
	} else {
		s.nestedValue(root, -1, false)
	}
	if s.pos < len(s.text) {
		s.stop()
	}
	if s.stopped {
		return attempt{stopped: true, stoppedAt: s.stoppedAt}
	}
	return attempt{Document: s.document(root)}
}

// stop leaves the text to the library, unless a limit has refused it already.
func (s *scanner) stop() {
	if s.reading() {
		s.stopped, s.stoppedAt = true, s.pos
	}
	s.pos = len(s.text)
}

func (s *scanner) reading() bool { return !s.stopped && s.failure == nil }

// The classes of byte, as bits.
const (
	blank = 1 << iota // a space, a tab, a line end, or the end of the text
	unusual
	indicator
	endsPlain
	endsFlowPlain
	endsJSONString
	mayBeTyped // a plain scalar that starts with it may be no string
)

var classes = func() (table [256]uint8) {
	for class, members := range map[uint8]string{
		blank:          " \t\r\n\x00",
		indicator:      "-?:,[]{}#&*!|>'\"%@`",
		endsPlain:      " \t\r\n:",
		endsFlowPlain:  " \t\r\n:,?[]{}",
		endsJSONString: `"\`,
		mayBeTyped:     "0123456789+-.~yYnNtTfFoO",
	} {
		for _, c := range []byte(members) {
			table[c] |= class
		}
	}
	for c := range table {
		if c < ' ' {
			table[c] |= endsJSONString
		}
		if c < ' ' && c != '\n' && c != '\t' || c > '~' {
			table[c] |= unusual
		}
	}
	return table
}()

// firstUnusual returns the offset of the first character that YAML forbids or takes for
// a line end of its own, or of a document marker. It returns -1 if there is none.
func firstUnusual(text string, start int) int {
	for i := start; i < len(text); {
		if word := text[i:]; len(word) >= 8 && (classes[word[0]]|classes[word[1]]|classes[word[2]]|classes[word[3]]|
			classes[word[4]]|classes[word[5]]|classes[word[6]]|classes[word[7]])&unusual == 0 {
			i += 8
			continue
		}
		for i < len(text)-1 && classes[text[i]]&unusual == 0 {
			i++
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isOrdinary(r) && !strings.HasPrefix(text[i:], "\r\n") {
			return i
		}
		i += size
	}
	for _, marker := range []string{"\n---", "\n..."} {
		if i := strings.Index(text[start:], marker); i >= 0 {
			return start + i + 1
		}
		if strings.HasPrefix(text[start:], marker[1:]) {
			return start
		}
	}
	return -1
}

func isOrdinary(r rune) bool {
	if r < 0xA0 {
		return classes[r]&unusual == 0
	}
	return r != '\u2028' && r != '\u2029' && r != '\uFEFF' && r != 0xFFFE && r != 0xFFFF
}

// at returns the byte at offset i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) peek() byte { return s.at(s.pos) }

// atIndicator reports whether c comes next, followed by white space.
func (s *scanner) atIndicator(c byte) bool { return s.peek() == c && classes[s.at(s.pos+1)]&blank != 0 }

// column counts from 0, and is -1 at the end of the text.
func (s *scanner) column() int {
	if s.pos >= len(s.text) {
		return -1
	}
	return s.pos - s.lineStart
}

func (s *scanner) skipSpaces() {
	text, i := s.text, s.pos
	for i+4 <= len(text) && text[i:i+4] == "    " {
		i += 4
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	s.pos = i
}

func (s *scanner) skipSpacesAndTabs() {
	for c := s.peek(); c == ' ' || c == '\t'; c = s.peek() {
		s.pos++
	}
}

// skipToLineEnd moves to the next LF, or to the end of the text.
func (s *scanner) skipToLineEnd() {
	if i := strings.IndexByte(s.text[s.pos:], '\n'); i >= 0 {
		s.pos += i
	} else {
		s.pos = len(s.text)
	}
}

// skipLineEnd reports whether a line ended at the cursor.
func (s *scanner) skipLineEnd() bool {
	if s.peek() == '\r' && s.at(s.pos+1) == '\n' {
		s.pos++
	}
	if s.peek() != '\n' {
		return false
	}
	s.pos++
	s.lineStart = s.pos
	return true
}

// atLineEnd reports whether nothing but a comment is left on the line.
func (s *scanner) atLineEnd() bool {
	c := s.peek()
	return c == '\n' || c == '\r' || c == '#' || c == 0
}

// skipToContent passes spaces, comments and line ends.
func (s *scanner) skipToContent() {
	for {
		s.skipSpaces()
		if s.peek() == '#' {
			s.skipToLineEnd()
		}
		if !s.skipLineEnd() {
			return
		}
	}
}

// finishLine moves from the end of a value to the content of a later line.
func (s *scanner) finishLine() {
	s.skipSpacesAndTabs()
	if !s.atLineEnd() {
		s.stop()
	}
	s.skipToContent()
}

// nestedValue reads a value that may start on a later line, in a block that is indented
// by parent. The value of a key may also be a list with the key's own indentation.
func (s *scanner) nestedValue(n *Node, parent int, afterKey bool) {
	emptyAt := s.pos
	if afterKey {
		s.skipSpacesAndTabs()
	} else {
		s.skipSpaces()
	}
	if !s.atLineEnd() {
		s.blockValue(n, parent, afterKey, !afterKey)
		return
	}
	s.skipToContent()
	if column := s.column(); column > parent || afterKey && column == parent && s.atIndicator('-') {
		s.blockValue(n, parent, afterKey, true)
		return
	}
	s.empty(n, emptyAt)
}

func (s *scanner) empty(n *Node, offset int) {
	n.Span, s.end = span(offset, offset), offset
	s.scalar(n)
}

// blockValue reads the value at the cursor, and moves to the content after it.
// Only if mayOpen is set can it be a block list or map.
func (s *scanner) blockValue(n *Node, parent int, afterKey, mayOpen bool) {
	switch c := s.peek(); {
	case c == '-' && mayOpen && s.atIndicator('-'):
		s.blockList(n)
	case c == '&':
		*n = s.anchoredBlockValue(parent, afterKey)
	case c == '|' || c == '>':
		s.blockScalar(n, parent)
		s.scalar(n)
		s.skipToContent()
	case c == '[' || c == '{' || c == '*':
		s.flowValue(n)
		s.finishLine()
	default:
		start, line := s.pos, s.lineStart
		s.word(n, endsPlain)
		if s.atColon(start) && mayOpen {
			key := *n
			*n = Node{}
			s.blockMap(n, &key, start-line)
			return
		}
		if n.Style == Plain {
			s.continuePlain(n, parent, endsPlain)
		}
		s.scalar(n)
		s.finishLine()
	}
}

func (s *scanner) anchoredBlockValue(parent int, afterKey bool) Node {
	name := s.anchorName()
	return s.withAnchor(name, func() (n Node) {
		emptyAt := s.pos
		s.skipSpacesAndTabs()
		mayOpen := s.atLineEnd() // Before a key on its line, an anchor belongs to the key.
		s.skipToContent()
		switch column := s.column(); {
		case mayOpen && column <= parent && (!afterKey || column < parent || !s.atIndicator('-')):
			s.empty(&n, emptyAt)
		case s.peek() == '&' || s.peek() == '*':
			s.stop()
		default:
			s.blockValue(&n, parent, afterKey, mayOpen)
		}
		return n
	})
}

// withAnchor builds the value even where it is not wanted, as an alias to it may be.
func (s *scanner) withAnchor(name string, read func() Node) Node {
	fields, unwanted := s.fields, s.unwanted
	s.fields, s.unwanted = nil, false
	n := s.anchored(name, read)
	s.fields, s.unwanted = fields, unwanted
	return n
}

func isAnchorByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}

// anchorName passes an anchor or an alias.
func (s *scanner) anchorName() string {
	s.pos++
	start := s.pos
	for isAnchorByte(s.peek()) {
		s.pos++
	}
	name, c := s.text[start:s.pos], s.peek()
	if name == "" || classes[c]&blank == 0 && c != ',' && c != ']' && c != '}' {
		s.pos = start - 1
		s.stop()
	}
	return name
}

// longestKey is in bytes. YAML's own limit is a little higher.
const longestKey = 1000

// atColon reports whether the scalar that began at start is a key, and if so moves to its colon.
func (s *scanner) atColon(start int) bool {
	s.skipSpacesAndTabs()
	return s.atIndicator(':') && start >= s.lineStart && s.pos-start <= longestKey
}

func (s *scanner) blockList(n *Node) {
	indent := s.column()
	n.Kind, n.Style, n.Span = List, Block, span(s.pos, s.pos)
	items := s.open(n)
	var item Node // Declared inside the loop, it would be put on the heap.
	for s.reading() && s.column() == indent && s.atIndicator('-') {
		item = Node{}
		s.pos++
		s.trail.Index(len(s.stack) - items.start)
		s.nestedValue(&item, indent, false)
		s.trail.Pop()
		s.push(&item)
	}
	s.closeBlock(n, &items, indent)
}

// blockMap reads a map whose first key has been read. The cursor is at its colon.
func (s *scanner) blockMap(n, key *Node, indent int) {
	n.Kind, n.Style, n.Span = Map, Block, key.Span
	entries := s.open(n)
	var value Node
	for s.reading() {
		value = Node{}
		s.pos++
		outer := s.enterEntry(key)
		s.nestedValue(&value, indent, true)
		s.leaveEntry(&entries, key, &value, outer)
		if s.column() != indent {
			break
		}
		start := s.pos
		s.word(key, endsPlain)
		if !s.atColon(start) && s.reading() {
			s.pos = start
			s.stop()
		}
	}
	s.closeBlock(n, &entries, indent)
}

func (s *scanner) closeBlock(n *Node, c *collection, indent int) {
	if s.column() > indent {
		s.stop()
	}
	n.Span.End = span(0, s.end).End
	s.close(n, c, !s.unwanted)
}

// selection is what is wanted of a value.
type selection struct {
	fields   Fields
	unwanted bool
}

func (s *scanner) enterEntry(key *Node) (outer selection) {
	outer = selection{s.fields, s.unwanted}
	s.enter(key)
	if isMergeKey(key) {
		s.merges++
		s.reach(s.merges, key.Span)
	} else if s.fields != nil {
		fields, wanted := s.fields[key.Key]
		s.fields, s.unwanted = fields, !wanted
	}
	return outer
}

func (s *scanner) leaveEntry(entries *collection, key, value *Node, outer selection) {
	s.leave(entries, key, value)
	s.fields, s.unwanted = outer.fields, outer.unwanted
	if isMergeKey(key) {
		s.merges--
	} else if s.fieldsFor != nil && s.trail.Depth() == 0 && s.merges == 0 && (key.Key == "kind" || key.Key == "apiVersion") {
		object := Node{Kind: Map, Items: s.stack[entries.start:]}
		if apiVersion, kind := object.StringAt("apiVersion"), object.StringAt("kind"); apiVersion != "" && kind != "" {
			s.fields = s.fieldsFor(apiVersion, kind)
		}
	}
}
