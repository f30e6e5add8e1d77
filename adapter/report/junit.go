package report

import (
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"slices"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/terminal"
)

// junitFormat writes a suite for each file and a case for each finding. A file with
// no findings is one case that passes.
type junitFormat struct {
	out     io.Writer
	strict  bool
	name    string
	started bool
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func (j *junitFormat) start() {
	if !j.started {
		fmt.Fprintf(j.out, "%s<testsuites name=\"%s\">\n", xml.Header, html.EscapeString(j.name))
	}
	j.started = true
}

func (j *junitFormat) add(r machinespec.Report) {
	j.start()
	byFile := map[string][]machinespec.Finding{}
	files, written := slices.Clone(r.Files), map[string]bool{}
	for _, f := range r.Findings {
		byFile[f.File], files = append(byFile[f.File], f), append(files, f.File)
	}
	for _, file := range files {
		if written[file] {
			continue
		}
		suite := j.suite(terminal.Escape(fileName(file)), byFile[file])
		encoded, _ := xml.MarshalIndent(suite, "  ", "  ") // Strings and numbers always encode.
		fmt.Fprintf(j.out, "%s\n", encoded)
		written[file] = true
	}
}

func (j *junitFormat) suite(file string, findings []machinespec.Finding) junitSuite {
	suite, uses := junitSuite{Name: file}, map[string]int{}
	for _, f := range findings {
		c := junitCase{Name: fmt.Sprintf("%s at %d:%d", f.Rule, f.Line, f.Column), Class: file, File: file, Line: f.Line}
		uses[c.Name]++
		if uses[c.Name] > 1 { // GitLab shows only one case of each name.
			c.Name += fmt.Sprintf(" (%d)", uses[c.Name])
		}
		if text := string(f.Severity) + ": " + details(f); f.Severity == finding.Error || f.Severity == finding.Warning && j.strict {
			c.Failure = &junitFailure{Message: terminal.Escape(f.Message), Type: f.Rule, Text: text}
			suite.Failures++
		} else {
			c.Output = text
		}
		suite.Cases = append(suite.Cases, c)
	}
	if len(findings) == 0 {
		suite.Cases = []junitCase{{Name: "check", Class: file, File: file}}
	}
	suite.Tests = len(suite.Cases)
	return suite
}

func (j *junitFormat) end(machinespec.Summary) {
	j.start()
	fmt.Fprintln(j.out, "</testsuites>")
}
