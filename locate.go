package machinespec

import (
	"cmp"
	"slices"
	"sync"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/places"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// maxFindings is how many findings are listed for one document.
const maxFindings = 100

// Locate gives lines and excerpts to the findings that a package's Parse or Validate
// returned for data, which holds one document. They keep their order, and the
// document's ignore comments apply.
func Locate(name string, data []byte, findings finding.List) Report {
	d := &document{file: name, failedAt: tree.Position{Line: 1, Column: 1}}
	if chunks := stream.First(data, 1, tree.Limits{}.OrDefault().Bytes); len(chunks) > 0 {
		if parsed := tree.Parse(chunks[0], tree.Limits{}); parsed.Root == nil {
			d.failedAt = parsed.FailedAt
		} else {
			d.node, d.first = new(places.New(chunks[0], parsed)), true
		}
	}
	report := d.locateAll(findings, nil)
	report.Files, report.Summary.Files, report.Summary.Documents = []string{name}, 1, 1
	if report.Findings == nil {
		report.Findings = []Finding{}
	}
	return report
}

// report is locateAll in the order of lines.
func (d *document) report(findings finding.List, ignore []string) Report {
	report := d.locateAll(findings, ignore)
	listed := report.Findings[:min(len(report.Findings), maxFindings)] // The count of the rest stays last.
	slices.SortStableFunc(listed, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	if d.counts() {
		report.Summary.Documents = 1
	}
	return report
}

func (d *document) locateAll(findings finding.List, ignore []string) Report {
	var report Report
	summary := &report.Summary
	kept := slices.DeleteFunc(distinct(findings), func(f finding.Finding) bool {
		ignored := slices.Contains(ignore, f.Rule) || f.Severity != finding.Error && d.node != nil && d.node.Ignored(f.Path, f.Rule)
		if ignored {
			summary.Ignored++
		} else {
			summary.count(f.Severity)
		}
		return ignored
	})
	rest := len(kept) - maxFindings
	if rest > 0 {
		kept = slices.Concat(kept.Only(finding.Error), kept.Only(finding.Warning), kept.Only(finding.Note))[:maxFindings]
	}
	for _, f := range kept {
		report.Findings = append(report.Findings, d.locate(f))
	}
	if d.first && !slices.Contains(ignore, rules.IgnoreComment.ID) {
		comments := d.checkComments()
		summary.Warnings += len(comments)
		listed := min(len(comments), maxFindings-len(kept))
		report.Findings, rest = append(report.Findings, comments[:listed]...), max(rest, 0)+len(comments)-listed
	}
	if rest > 0 {
		report.Findings = append(report.Findings, d.locate(rules.TooManyFindings.At(nil, "%s not listed for this document", spelling.Count(rest, "more finding"))))
	}
	return report
}

func (s *Summary) count(severity finding.Severity) {
	switch severity {
	case finding.Error:
		s.Errors++
	case finding.Warning:
		s.Warnings++
	case finding.Note:
		s.Notes++
	}
}

// distinct drops repeats, which arise when several objects share a related one.
func distinct(findings finding.List) finding.List {
	type key struct{ rule, path, message string }
	var kept finding.List
	seen := map[key]bool{}
	for _, f := range findings {
		if k := (key{f.Rule, f.Path, f.Message}); !seen[k] {
			seen[k], kept = true, append(kept, f)
		}
	}
	return kept
}

func (d *document) locate(f finding.Finding) Finding {
	if d.node == nil {
		return d.at(f, places.Place{Line: int(d.failedAt.Line), Column: int(d.failedAt.Column)})
	}
	place, _ := d.node.Find(f.Path, rules.AboutKey(f.Rule))
	located := d.at(f, place)
	for _, path := range f.Related {
		if at, found := d.node.Find(path, false); found && path != f.Path {
			located.RelatedPlaces = append(located.RelatedPlaces, Place{Path: path, Line: at.Line, Column: at.Column})
		}
	}
	return located
}

func (d *document) at(f finding.Finding, place places.Place) Finding {
	if f.Object.Kind == d.object.Kind && f.Object.Name == d.object.Name {
		f.Object = finding.Object{}
	}
	located := Finding{
		File: d.file, Line: place.Line, Column: place.Column,
		Kind: d.object.Kind, Namespace: d.object.Namespace, Name: d.object.Name, Finding: f,
	}
	if d.node != nil {
		e := &located.Excerpt
		e.Text, e.Column, e.Width = d.node.Excerpt(place, f.Rule == rules.UnknownKey.ID || f.Rule == rules.DroppedKey.ID)
	}
	return located
}

var ruleIndex = sync.OnceValues(func() (ids []string, severities map[string]finding.Severity) {
	severities = map[string]finding.Severity{}
	for _, rule := range Rules() {
		ids, severities[rule.ID] = append(ids, rule.ID), rule.Severity
	}
	return ids, severities
})

func (d *document) checkComments() []Finding {
	var findings []Finding
	for _, comment := range d.node.Ignores() {
		if len(comment.Rules) == 0 {
			findings = append(findings, d.at(rules.IgnoreComment.At(nil, "the comment names no rule").WithHint("write # machinespec:ignore RULE"), comment.At))
		}
		ids, severities := ruleIndex()
		for _, id := range comment.Rules {
			switch severities[id] {
			case "":
				f := rules.IgnoreComment.At(nil, "there is no rule %q, so the comment silences nothing", id)
				if nearest, ok := spelling.Nearest(id, ids); ok {
					f = f.WithHint("did you mean %s?", nearest)
				}
				findings = append(findings, d.at(f, comment.At))
			case finding.Error:
				findings = append(findings, d.at(rules.IgnoreComment.At(nil, "%s is an error, which a comment cannot silence", id).
					WithHint("fix it, or pass --ignore %s", id), comment.At))
			case finding.Warning, finding.Note:
			}
		}
	}
	return findings
}
