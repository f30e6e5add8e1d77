package report

import (
	"fmt"
	"io"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/source"
)

type yamlFormat struct {
	out     io.Writer
	started bool
}

func (y *yamlFormat) add(r machinespec.Report) {
	if len(r.Findings) == 0 {
		return
	}
	if !y.started {
		fmt.Fprintln(y.out, "findings:")
	}
	y.started = true
	for i := range r.Findings {
		y.write(r.Findings[i : i+1])
	}
}

func (y *yamlFormat) end(s machinespec.Summary) {
	if !y.started {
		fmt.Fprintln(y.out, "findings: []")
	}
	y.write(map[string]machinespec.Summary{"summary": s})
}

func (y *yamlFormat) write(value any) {
	_ = source.WriteYAML(y.out, value, source.Layout{}) // Strings and numbers always encode, and the buffer remembers a failed write.
}
