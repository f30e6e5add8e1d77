package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/terminal"
)

// sarifFormat writes SARIF 2.1.0. The tool comes after the results, since it lists
// the rules that they use.
type sarifFormat struct {
	results jsonList
	opts    Options
	used    map[string]bool
	// found counts the findings, of which only the first mostResults are written.
	found int
}

// mostResults is what GitHub takes. It refuses a file with more.
const mostResults = 25_000

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
	Fixes     []sarifFix      `json:"fixes,omitempty"`
}

type sarifFix struct {
	Description sarifText     `json:"description"`
	Changes     []sarifChange `json:"artifactChanges"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  sarifRegion `json:"deletedRegion"`
	Inserted sarifText   `json:"insertedContent"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	Line      int `json:"startLine"`
	Column    int `json:"startColumn"`
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID      string    `json:"id"`
	Short   sarifText `json:"shortDescription"`
	Full    sarifText `json:"fullDescription"`
	Help    sarifText `json:"help"`
	Default struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

func newSARIF(out io.Writer, opts Options) *sarifFormat {
	const opening = `{
  "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
  "version": "2.1.0",
  "runs": [{
    "columnKind": "unicodeCodePoints",
    "results": [`
	return &sarifFormat{results: jsonList{out: out, opening: opening, indent: "      "}, opts: opts, used: map[string]bool{}}
}

// plainText keeps text from being read as a SARIF placeholder or link.
func plainText(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func location(file string, line, column int) sarifLocation {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	var l sarifLocation
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = max(line, 1), max(column, 1)
	return l
}

func (s *sarifFormat) add(r machinespec.Report) {
	for _, f := range r.Findings {
		s.found++
		if s.found > mostResults {
			continue
		}
		s.used[f.Rule] = true
		result := sarifResult{
			RuleID: f.Rule, Level: string(f.Severity), Message: plainText(details(f)),
			Locations: []sarifLocation{location(f.File, f.Line, f.Column)},
		}
		region := &result.Locations[0].Physical.Region
		region.EndLine, region.EndColumn = f.EndLine, f.EndColumn
		for i, place := range f.RelatedPlaces {
			related := location(cmp.Or(place.File, f.File), place.Line, place.Column)
			related.ID, related.Message = i+1, plainText(terminal.Escape(place.Path))
			result.Related = append(result.Related, related)
		}
		if f.Edits != nil {
			result.Fixes = []sarifFix{fixOf(f, result.Locations[0].Physical.Artifact)}
		}
		s.results.append(result)
	}
}

func fixOf(f machinespec.Finding, file sarifArtifact) sarifFix {
	change, description := sarifChange{Artifact: file}, terminal.Escape(f.Hint)
	for _, e := range f.Edits {
		region := sarifRegion{e.Line, e.Column, e.EndLine, e.EndColumn}
		change.Replacements = append(change.Replacements, sarifReplacement{region, sarifText{e.Text}})
	}
	if !f.Fix.Safe {
		description += " (a guess that needs a look)"
	}
	return sarifFix{plainText(description), []sarifChange{change}}
}

func (s *sarifFormat) end(machinespec.Summary) {
	s.results.close()
	if s.found > mostResults {
		notice := fmt.Sprintf("only the first %d of %d findings are listed, as GitHub takes no more", mostResults, s.found)
		fmt.Fprintf(s.results.out, `,
    "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": [{"level": "warning", "message": {"text": %q}}]}]`, notice)
	}
	driver := sarifDriver{Name: s.opts.Name, Version: s.opts.Version, Rules: []sarifRule{}}
	for _, rule := range s.opts.Suite.Rules() {
		if s.used[rule.ID] {
			explanation := plainText(rule.Explanation)
			described := sarifRule{ID: rule.ID, Short: plainText(rule.Summary), Full: explanation, Help: explanation}
			described.Default.Level = string(rule.Severity)
			driver.Rules = append(driver.Rules, described)
		}
	}
	fmt.Fprintf(s.results.out, ",\n    \"tool\": {\"driver\": %s}\n  }]\n}\n", mustJSON(driver, "    "))
}
