// Package stream splits a file into documents the way kubectl does, holding one
// document in memory at a time.
package stream

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
)

// Chunk is the text of one document, in UTF-8.
type Chunk struct {
	Text string
	// Line and Column are where Text starts in its file, counted from 1.
	Line, Column int
	// JSON says that Text is meant as JSON, and ValidJSON that it is known to be.
	JSON, ValidJSON bool
	// Damaged says that bytes which were not UTF-8 have become U+FFFD.
	Damaged bool
	// Findings are about the chunk as a whole. With no Text, they are all there is.
	Findings finding.List
}

// HasOddLineEnds reports whether YAML ends lines of the text at more than LF and CRLF:
// at a lone carriage return, or at one of Unicode's line ends.
func (c Chunk) HasOddLineEnds() bool {
	has := func(end string) bool { return strings.Contains(c.Text, end) }
	return !c.JSON && (has("\r") && strings.Count(c.Text, "\r") != strings.Count(c.Text, "\r\n") || has("\u0085") || has("\u2028") || has("\u2029"))
}

// Split yields the documents of r that hold more than comments. One longer than
// maxBytes is passed over with a finding. An error from r ends the sequence.
func Split(r io.Reader, maxBytes int) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		s := splitter{window: newWindow(r, maxBytes), maxBytes: maxBytes, line: 1, column: 1}
		defer s.release()
		if problem, ok := s.transcode(); !ok {
			yield(Chunk{Line: 1, Column: 1, Findings: finding.List{problem}}, nil)
			return
		}
		for s.has(1) {
			chunk, ok := s.next()
			if s.failed() {
				break
			}
			if ok && !yield(chunk, nil) {
				return
			}
		}
		if s.failed() {
			yield(Chunk{}, s.err)
		}
	}
}

// First returns up to n documents from the start of data.
func First(data []byte, n, maxBytes int) []Chunk {
	var chunks []Chunk
	for chunk, err := range Split(bytes.NewReader(data), maxBytes) {
		if err != nil || len(chunks) == n {
			break
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

type splitter struct {
	window
	maxBytes     int
	line, column int
	// ended is set from a "..." line until the next "---".
	ended bool
	// inJSON is set after a JSON value, when another may follow with no separator.
	inJSON bool
}

func (s *splitter) failed() bool { return s.err != nil && !errors.Is(s.err, io.EOF) }

// next consumes a separator or a document; ok is false if there is nothing to report.
func (s *splitter) next() (chunk Chunk, ok bool) {
	if s.has(len(utf8BOM)) && bytes.HasPrefix(s.buf, utf8BOM) {
		s.buf = s.buf[len(utf8BOM):]
	}
	if s.column == 1 && s.separatorAt(0) {
		return s.separator()
	}
	if chunk, ok = s.jsonValue(); !ok {
		chunk, ok = s.yamlDocument()
	}
	if ok && s.ended {
		chunk.Findings = append(chunk.Findings,
			rules.LostDocument.At(nil, `this document follows "..." with no "---", so kubectl drops it without a word`).
				WithHint(`put "---" on a line before it`))
	}
	return chunk, ok
}

// separatorAt reports whether the line that starts at offset i is a "---" or "..." line.
func (s *splitter) separatorAt(i int) bool {
	if !s.has(i+1) || s.buf[i] != '-' && s.buf[i] != '.' && s.buf[i] != utf8BOM[0] {
		return false
	}
	s.has(i + len(utf8BOM) + 4)
	line := bytes.TrimPrefix(s.buf[i:], utf8BOM)
	if rest, ok := bytes.CutPrefix(line, []byte("...")); ok {
		return len(rest) == 0 || isSpace(rest[0])
	}
	return bytes.HasPrefix(line, []byte("---"))
}

func (s *splitter) separator() (chunk Chunk, ok bool) {
	chunk = Chunk{Line: s.line, Column: 1}
	end, _ := s.lineEnd(0, s.maxBytes)
	marker, rest := string(s.buf[:3]), s.buf[3:end]
	// A lone carriage return ends a comment for YAML but not the line for kubectl.
	hidden := bytes.ContainsRune(bytes.TrimSpace(rest), '\r')
	if hasContent(rest) || hidden {
		chunk.Findings = finding.List{rules.Syntax.At(nil, "only a comment may follow %q on its line", marker).
			WithHint("start the document on the next line, and end lines with LF or CRLF")}
	}
	s.ended, s.inJSON = marker == "...", false
	if !s.skipLine() {
		chunk.Findings = finding.List{rules.Limit.At(nil, "the line is larger than the limit of %s%s", Size(s.maxBytes), restNotRead)}
	}
	return chunk, chunk.Findings != nil
}

func (s *splitter) yamlDocument() (chunk Chunk, ok bool) {
	s.inJSON = false
	end := 0
	for {
		end, _ = s.lineEnd(end, s.maxBytes)
		if end > s.maxBytes {
			return s.skipOversized(), true
		}
		if !s.has(end+1) || s.separatorAt(end) {
			break
		}
	}
	if !hasContent(s.buf[:end]) {
		s.advance(end)
		return Chunk{}, false
	}
	return s.take(end), true
}

func (s *splitter) skipOversized() Chunk {
	chunk := Chunk{Line: s.line, Column: s.column, Findings: finding.List{
		rules.Limit.At(nil, "the document is larger than the limit of %s", Size(s.maxBytes)),
	}}
	for start := s.consumed; s.has(1) && (s.column > 1 || !s.separatorAt(0)); s.advance(nextMarker(s.buf)) {
		if s.giveUp(start) {
			chunk.Findings[0].Message += restNotRead
			break
		}
	}
	return chunk
}

// nextMarker returns the offset of the first later line that may be a separator, or len(text).
func nextMarker(text []byte) int {
	for i := 1; i < len(text); i++ {
		if c := text[i]; (c == '-' || c == '.' || c == utf8BOM[0]) && text[i-1] == '\n' &&
			(c == utf8BOM[0] || i+1 == len(text) || text[i+1] == c) {
			return i
		}
	}
	return len(text)
}

const restNotRead = ", and so much larger that the rest of the file was not read"

// giveUp ends the input if too much of it has been passed over since start. Finding
// the next document costs time too, and the input may have no end.
func (s *splitter) giveUp(start int64) bool {
	const searched = 2
	if (s.consumed-start)/searched <= int64(max(s.maxBytes, 64<<20)) {
		return false
	}
	s.buf, s.err = nil, io.EOF
	return true
}

// skipLine reports whether it found the line's end.
func (s *splitter) skipLine() bool {
	for start := s.consumed; !s.giveUp(start); {
		end, whole := s.lineEnd(0, 0)
		if s.advance(end); whole {
			return true
		}
	}
	return false
}

func (s *splitter) take(n int) Chunk {
	chunk := Chunk{Line: s.line, Column: s.column}
	chunk.Text, chunk.Damaged = validText(s.buf[:n])
	s.advance(n)
	return chunk
}

func (s *splitter) advance(n int) {
	passed := s.buf[:n]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.line += bytes.Count(passed, []byte("\n"))
		s.column, passed = 1, passed[last+1:]
	}
	s.column += utf8.RuneCount(passed)
	s.buf = s.buf[n:]
	s.consumed += int64(n)
}

// hasContent reports whether text holds more than white space and comments.
func hasContent(text []byte) bool {
	for {
		text = bytes.TrimLeft(text, " \t\r\n")
		if len(text) == 0 || text[0] != '#' {
			return len(text) > 0
		}
		end := bytes.IndexAny(text, "\r\n")
		if end < 0 {
			return false
		}
		text = text[end:]
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// Size writes a limit in bytes for people.
func Size(n int) string {
	if n%(1<<20) == 0 {
		return strconv.Itoa(n>>20) + " MiB"
	}
	return strconv.Itoa(n) + " bytes"
}
