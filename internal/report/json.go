package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/machinespec/machinespec"
)

// JSON encodes a value for people and programs alike: indented, with <, > and & as
// they are, and with nothing raw that a terminal would act on.
func JSON(value any, prefix string) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	encoded := bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
	needsEscape := func(r rune) bool { return r > '~' && invisible(r) }
	if !bytes.ContainsFunc(encoded, needsEscape) {
		return encoded, nil
	}
	var out []byte
	for _, r := range string(encoded) {
		if !needsEscape(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out, nil
}

// mustJSON is for this package's own values, which are strings and numbers.
func mustJSON(value any, prefix string) []byte {
	encoded, _ := JSON(value, prefix)
	return encoded
}

// jsonList streams a JSON array, after the text that leads up to it.
type jsonList struct {
	out             io.Writer
	opening, indent string
	started         bool
}

func (l *jsonList) append(item any) {
	lead := ","
	if !l.started {
		lead, l.started = l.opening, true
	}
	fmt.Fprintf(l.out, "%s\n%s%s", lead, l.indent, mustJSON(item, l.indent))
}

func (l *jsonList) close() {
	if l.started {
		fmt.Fprintf(l.out, "\n%s]", strings.TrimSuffix(l.indent, "  "))
	} else {
		fmt.Fprintf(l.out, "%s]", l.opening)
	}
}

type jsonFormat struct{ jsonList }

func (j *jsonFormat) add(r machinespec.Report) {
	for _, f := range r.Findings {
		j.append(f)
	}
}

func (j *jsonFormat) end(s machinespec.Summary) {
	j.close()
	fmt.Fprintf(j.out, ",\n  \"summary\": %s\n}\n", mustJSON(s, "  "))
}
