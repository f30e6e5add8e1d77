package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/terminal"
)

// mustJSON is for this package's own values, which are strings and numbers.
func mustJSON(value any, prefix string) []byte {
	encoded, _ := terminal.JSON(value, prefix)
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
