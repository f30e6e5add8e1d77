package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/machinespec/machinespec/internal/terminal"
)

// printer writes results for people. Whatever it is given stays text on a terminal.
type printer struct {
	out     io.Writer
	palette terminal.Palette
}

// linef writes one line. Line ends and other control characters in it are escaped.
func (p *printer) linef(format string, args ...any) {
	fmt.Fprintln(p.out, terminal.Escape(fmt.Sprintf(format, args...)))
}

// colorf is linef in a colour.
func (p *printer) colorf(color terminal.Color, format string, args ...any) {
	fmt.Fprintln(p.out, p.palette.Paint(color, terminal.Escape(fmt.Sprintf(format, args...))))
}

func (p *printer) blank() { fmt.Fprintln(p.out) }

// block writes text of several lines.
func (p *printer) block(text string) {
	for line := range strings.Lines(text) {
		p.linef("%s", strings.TrimSuffix(line, "\n"))
	}
}

// paragraph writes prose, wrapped and indented.
func (p *printer) paragraph(indent, text string) {
	const width = 100
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+len(line)+len(word) >= width {
			p.linef("%s%s", indent, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		p.linef("%s%s", indent, line)
	}
}

// table writes aligned columns, as kubectl get does. A nil header is left out.
func (p *printer) table(header []string, rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 3, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = terminal.Escape(cell)
		}
		if row != nil {
			fmt.Fprintln(w, strings.Join(cells, "\t"))
		}
	}
	_ = w.Flush() // A Builder does not fail.
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(p.out, strings.TrimRight(line, " \n"))
	}
}
