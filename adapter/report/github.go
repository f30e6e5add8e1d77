package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/terminal"
)

// githubFormat writes workflow commands, which GitHub Actions shows as annotations.
type githubFormat struct{ out io.Writer }

var (
	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

func (g githubFormat) add(r machinespec.Report) {
	for _, f := range r.Findings {
		level := string(f.Severity)
		if f.Severity == finding.Note {
			level = "notice"
		}
		place := ""
		if f.File != "" && f.File != "-" {
			place = fmt.Sprintf("file=%s,line=%d,col=%d,", githubProperty.Replace(terminal.Escape(filepath.ToSlash(f.File))), f.Line, f.Column)
		}
		fmt.Fprintf(g.out, "::%s %stitle=%s::%s\n", level, place, f.Rule, githubData.Replace(details(f)))
	}
}

func (g githubFormat) end(s machinespec.Summary) { fmt.Fprintln(g.out, summaryLine(s)) }
