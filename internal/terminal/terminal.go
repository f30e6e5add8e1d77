// Package terminal keeps users' text from acting on a terminal, and colours ours.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape writes out the characters that a terminal would act on or hide: line ends,
// escape sequences, direction overrides and bytes that are not UTF-8.
func Escape(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, invisible) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if invisible(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

func invisible(r rune) bool { return !unicode.IsGraphic(r) }

// Palette colours text, or leaves it alone if false.
type Palette bool

// Color is a terminal style.
type Color string

// The styles in use.
const (
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "1;31"
	Green  Color = "1;32"
	Yellow Color = "1;33"
	Cyan   Color = "1;36"
)

// Paint returns text in a style.
func (p Palette) Paint(color Color, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}
