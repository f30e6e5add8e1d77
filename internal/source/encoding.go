package source

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
)

var utf8BOM = []byte("\uFEFF")

// transcode makes the window deliver UTF-8, or says why it cannot.
func (s *splitter) transcode() (problem finding.Finding, ok bool) {
	s.has(4)
	head := string(s.buf[:min(4, len(s.buf))])
	switch {
	case head == "\xff\xfe\x00\x00" || head == "\x00\x00\xfe\xff":
		return wrongEncoding("UTF-32"), false
	case strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff"):
		rest := io.Reader(bytes.NewReader(bytes.Clone(s.buf)))
		if s.err == nil {
			rest = io.MultiReader(rest, s.r)
		}
		if !s.failed() {
			s.r, s.buf, s.err = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Reader(rest), s.store[:0], nil
		}
	case len(head) == 4 && (head[0] == 0) != (head[1] == 0) && (head[0] == 0) == (head[2] == 0) && (head[1] == 0) == (head[3] == 0):
		return wrongEncoding("UTF-16 with no byte order mark"), false
	}
	return finding.Finding{}, true
}

func wrongEncoding(name string) finding.Finding {
	return rules.Encoding.At(nil, "the file is in %s, which kubectl does not read", name).WithHint("save it as UTF-8")
}

// validText replaces each byte that is not UTF-8 with U+FFFD, as kubectl does.
func validText(text []byte) (valid string, damaged bool) {
	if utf8.Valid(text) {
		return string(text), false
	}
	return string(bytes.Map(func(r rune) rune { return r }, text)), true
}
