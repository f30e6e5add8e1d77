package places

import (
	"strings"
	"unicode/utf8"

	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/stream"
)

const (
	maxLine    = 8 << 10 // bytes; a longer line is machine output, and gets no excerpt
	maxExcerpt = 120     // characters
)

// Excerpt returns the line of a place, cut to fit a terminal, and the place within
// what it returns. It returns "" if the line may hold something secret. For a key
// that is not known, nothing can be said of its value, and hideValue leaves that out.
func (n Node) Excerpt(place Place, hideValue bool) (text string, column, width int) {
	s := n.source
	s.index.Do(s.buildIndex)
	line := s.lineText(place.Line)
	if n.secret || line == "" || s.hidden[place.Line-s.line] || len(line) > maxLine || secrets.InText(line) {
		return "", 0, 0
	}
	characters, start := []rune(line), place.Column-1
	if place.Line == s.line {
		start -= s.column - 1
	}
	if start < 0 || start >= len(characters) {
		return "", 0, 0
	}
	width = place.Width
	if characters[start] == '"' || characters[start] == '\'' {
		width += 2
	}
	if end := start + width + 1; hideValue && end < len(characters) {
		characters = append(characters[:end], ' ', '…')
	}
	if len(characters) > maxExcerpt && start > maxExcerpt/2 {
		characters, start = append([]rune{'…'}, characters[start-maxExcerpt/2:]...), maxExcerpt/2+1
	}
	if len(characters) > maxExcerpt {
		characters = append(characters[:maxExcerpt], '…')
	}
	return string(characters), start + 1, max(1, min(width, len(characters)-start))
}

func (s *Source) lineText(line int) string {
	i := line - s.line
	if i < 0 || i >= len(s.lineStarts)-1 {
		return ""
	}
	return strings.TrimRight(s.text[s.lineStarts[i]:s.lineStarts[i+1]], "\r\n")
}

func (s *Source) buildIndex() {
	// YAML's line numbers would not be ours, and a hidden line could be shown for another.
	if (stream.Chunk{Text: s.text, JSON: s.json}).HasOddLineEnds() {
		return
	}
	s.lineStarts = make([]int32, 1, strings.Count(s.text, "\n")+2)
	for line := range strings.Lines(s.text) {
		s.lineStarts = append(s.lineStarts, s.lineStarts[len(s.lineStarts)-1]+int32(len(line))) //nolint:gosec // The size limit keeps a document far below 2 GiB.
	}
	s.hidden = make([]bool, len(s.lineStarts)+1)
	s.hide(s.nodeAt(0), false)
}

// hide marks the lines on which secret values are written.
func (s *Source) hide(n Node, secret bool) {
	secret = secret || n.secret || secrets.IsKey(n.key)
	if secret {
		s.hideLine(n.keyAt.Line)
		// A value of several lines may end on a line where something else starts.
		for line, last := n.at.Line, n.at.Line+s.extraLines(n); line <= last; line++ {
			s.hideLine(line)
		}
	}
	for _, item := range n.Items() {
		s.hide(item, secret)
	}
}

func (s *Source) hideLine(line int) { s.hidden[min(line-s.line, len(s.hidden)-1)] = true }

// extraLines bounds the lines that a scalar in flow style takes after its first.
// Block scalars need no such care: they end with their last line.
func (s *Source) extraLines(n Node) int {
	first := s.lineText(n.at.Line)
	if s.json || len(first) > maxLine {
		return 0
	}
	characters := []rune(first)
	rest := characters[min(n.at.Column-1, len(characters)):]
	if len(rest) == 0 || rest[0] == '|' || rest[0] == '>' {
		return 0
	}
	extra := 0
	for left := n.at.Width - visible(string(rest)); left > 0 && n.at.Line+extra-s.line < len(s.lineStarts); {
		extra++
		left -= visible(s.lineText(n.at.Line + extra))
	}
	return extra
}

// visible is at most the number of characters that a line adds to a scalar.
func visible(line string) int {
	line = strings.Trim(line, " \t\"'")
	if strings.Contains(line, `\`) {
		return utf8.RuneCountInString(line) / len(`\U0001F600`)
	}
	return utf8.RuneCountInString(line) - strings.Count(line, "''")
}
