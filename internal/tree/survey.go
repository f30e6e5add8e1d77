package tree

import (
	"strings"

	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/stream"
)

// surveyFrom is the size from which parsing a document only to refuse it costs too much.
const surveyFrom = 256 << 10

// surveyor looks for a passed limit in YAML or JSON without building anything, since
// the parsers need seconds and gigabytes to reach the end of the largest documents.
//
// Of nesting and aliases it counts too little rather than too much: where it loses its
// way it stops, and the readers hold those limits exactly. FuzzSurvey holds it to the
// parser. The limit on values is its own, as smaller documents need none.
type surveyor struct {
	*builder
	cursor
	depth   int
	values  int // as written, without keys
	total   extent
	anchors map[string]*extent
	// propertyLines counts the open calls of anchored.
	propertyLines int
}

// survey reports whether it has refused the document.
func (b *builder) survey() bool {
	text := b.chunk.Text
	if b.chunk.HasOddLineEnds() {
		// Each is replaced by as many bytes, so that offsets hold.
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n", "\u0085", " \n", "\u2028", "  \n", "\u2029", "  \n").Replace(text)
	}
	s := surveyor{builder: b, cursor: cursor{text: text}, anchors: map[string]*extent{}}
	s.block(-1, 0)
	if s.skipBlank(); b.failure == nil && (s.lost || s.offset < len(text)) {
		s.countRoughly()
	}
	return b.failure != nil
}

// countRoughly keeps text that the survey cannot follow from exhausting the parser's memory.
func (s *surveyor) countRoughly() {
	marks := 0
	for _, mark := range []string{"- ", "? ", ": ", "[", "{", ",", "\n"} {
		marks += strings.Count(s.text, mark)
	}
	if s.offset = 0; marks > s.limits.values() {
		s.refuse("the document has more than the %d lines, items and keys that the limit of %s allows", s.limits.values(), stream.Size(s.limits.Bytes))
	}
}

func (s *surveyor) refuse(format string, args ...any) {
	s.fail(s.offsetPosition(s.offset), rules.Limit.At(nil, format, args...))
	s.stop()
}

func (s *surveyor) count() {
	s.total.nodes++
	if s.values++; s.values > s.limits.values() && s.failure == nil {
		s.refuse("the document has more than the %d values that the limit of %s allows", s.limits.values(), stream.Size(s.limits.Bytes))
	}
}

func (s *surveyor) reach(depth int) {
	s.total.depth = max(s.total.depth, depth)
	if depth > s.limits.Depth && s.failure == nil {
		s.tooDeep(s.offsetPosition(s.offset))
		s.stop()
	}
}

func (s *surveyor) enter() {
	s.count()
	s.depth++
	s.reach(s.depth)
}

// mergeLevel is 1 for the merge key, whose value adds no level, and otherwise 0.
func mergeLevel(key string) int {
	if strings.Contains(key, "<<") {
		return 1
	}
	return 0
}

// properties passes the anchor and the tag that the line goes on with.
func (s *surveyor) properties() *extent {
	size := new(extent)
	for ; s.atProperty(); s.skipSpaces() {
		if name, ok := strings.CutPrefix(s.word(), "&"); ok {
			s.anchors[name] = size
		}
	}
	return size
}

// anchored reads a value that has an anchor or a tag.
func (s *surveyor) anchored(value func()) {
	size, before := s.properties(), s.total
	// No value has properties on more than two lines, and recursion must have an end.
	if s.propertyLines++; s.propertyLines > 2*(s.depth+2) {
		s.stop()
	}
	s.total.depth = 0
	value()
	s.propertyLines--
	*size = extent{s.total.nodes - before.nodes, s.total.bytes - before.bytes, s.total.depth - s.depth}
	s.total.depth = max(s.total.depth, before.depth)
}

func (s *surveyor) alias() {
	start := s.offset
	target := s.anchors[s.word()[1:]]
	if target == nil || s.lost {
		s.stop()
		return
	}
	end := s.offset
	s.offset = start
	s.values++
	s.total.nodes += target.nodes
	s.total.bytes += target.bytes
	if s.reach(s.depth + target.depth); s.total.bytes > s.limits.Bytes || s.total.nodes > s.limits.values() {
		s.refuse("aliases expand the document past the limit of %s", stream.Size(s.limits.Bytes))
	}
	s.offset = max(s.offset, end)
}

// block reads a value that is indented more than parent, or a list from column listFrom on.
func (s *surveyor) block(parent, listFrom int) {
	s.skipBlank()
	column := s.column()
	if s.atIndicator('-') && column >= listFrom {
		s.blockList(column)
		return
	}
	if column <= parent {
		return
	}
	switch c := s.peek(); {
	case s.atIndicator('?') || s.keyLength() > 0:
		s.blockMap(column)
	case s.atProperty():
		s.anchored(func() { s.block(parent, listFrom) })
	case c == '[' || c == '{' || c == '*' || c == '"' || c == '\'':
		s.flow()
	default:
		s.count()
		s.total.bytes += s.blockScalar(parent)
	}
}

func (s *surveyor) blockList(column int) {
	for s.enter(); s.column() == column && s.atIndicator('-'); s.skipBlank() {
		s.offset++
		s.block(column, column+1)
	}
	s.depth--
}

func (s *surveyor) blockMap(column int) {
	for s.enter(); s.column() == column; s.skipBlank() {
		length := 1
		if !s.atIndicator('?') && !s.atIndicator(':') {
			if length = s.keyLength(); length == 0 {
				s.stop()
				break
			}
			s.total.nodes++
		}
		key, end := s.text[s.offset:s.offset+length], s.offset+length
		s.properties()
		s.offset = end
		s.depth -= mergeLevel(key)
		s.block(column, column)
		s.depth += mergeLevel(key)
	}
	s.depth--
}

// flow reads a value in the style of JSON.
func (s *surveyor) flow() {
	switch s.skipBlank(); s.peek() {
	case 0, ',', ']', '}':
	case '&', '!':
		s.anchored(s.flow)
	case '*':
		s.alias()
	case '[', '{':
		s.flowItems()
	case '"', '\'':
		s.count()
		s.total.bytes += s.quoted()
	default:
		s.count()
		s.flowScalar()
	}
}

func (s *surveyor) flowItems() {
	isMap := s.peek() == '{'
	s.enter()
	for more := s.take('[') || s.take('{'); more; more = s.take(',') {
		if s.skipBlank(); s.atIndicator('?') {
			s.offset++
		}
		start := s.offset
		s.flow()
		key := s.text[start:s.offset]
		if s.skipBlank(); !s.take(':') {
			continue
		}
		// In a list, the key is counted for the map that the pair makes.
		if isMap {
			s.values--
		}
		s.depth -= mergeLevel(key)
		s.flow()
		s.depth += mergeLevel(key)
		s.skipBlank()
	}
	if !s.take(']') && !s.take('}') {
		s.stop()
	}
	s.depth--
}
