package machinespec

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/parallel"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/source"
	"github.com/machinespec/machinespec/internal/spelling"
)

// A finding becomes part of a report in three steps: place finds its span, sift counts
// or ignores it, and list gives it lines and an excerpt, if it is among the first hundred.

// maxFindings is how many findings are listed for one document.
const maxFindings = 100

// placed is a finding with the spans that it concerns.
type placed struct {
	finding.Finding
	at      source.Place
	related []relatedPlace
	// secret keeps it from having an excerpt.
	secret bool
	// silenced is set if an ignore comment covers it.
	silenced bool
}

type relatedPlace struct {
	path string
	at   source.Place
}

// report lists the findings of each document, in the order of lines.
func (s *Set) report(findings []finding.List, opts CheckOptions) Report {
	report := Report{Files: slices.Clone(s.files), Summary: Summary{Files: len(s.files), Skipped: s.skipped}}
	places := make([][]placed, len(s.documents))
	parallel.For(len(s.documents), func(i int) { places[i] = s.documents[i].place(findings[i]) })
	for i, d := range s.documents {
		places[i] = report.Summary.sift(places[i], opts)
		if d.counts() {
			report.Summary.Documents++
		}
	}
	lists := make([][]Finding, len(s.documents))
	parallel.For(len(s.documents), func(i int) {
		lists[i], places[i] = s.documents[i].list(places[i]), nil
		listed := lists[i][:min(len(lists[i]), maxFindings)] // The count of the rest stays last.
		slices.SortStableFunc(listed, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column)) })
	})
	if report.Findings = slices.Concat(lists...); report.Findings == nil {
		report.Findings = []Finding{}
	}
	return report
}

// place drops repeats, which arise when several objects share a related one, and adds
// what is wrong with the document's ignore comments.
func (d *document) place(findings finding.List) []placed {
	var all []placed
	if len(findings) > 0 {
		type key struct{ rule, path, message string }
		finder, seen := source.Finder{Root: d.nodes()}, map[key]bool{}
		for _, f := range findings {
			if k := (key{f.Rule, f.Path, f.Message}); !seen[k] {
				seen[k], all = true, append(all, d.placeOne(f, &finder))
			}
		}
	}
	for _, commented := range d.commented {
		for _, comment := range commented.Ignores() {
			for _, f := range checkIgnore(comment) {
				all = append(all, placed{Finding: f, at: source.Place{Source: commented, Span: comment.At}})
			}
		}
	}
	return all
}

func (d *document) placeOne(f finding.Finding, finder *source.Finder) placed {
	p := placed{Finding: f, at: source.Place{Source: d.source}, secret: d.object.Kind == "Secret"}
	if d.failedAt != nil {
		p.at.Span, p.secret = *d.failedAt, true // There is no telling what the text holds.
	}
	for n, rest := range finder.Descend(f.Path) {
		p.at = placeOf(n, rest != "" || rules.AboutKey(f.Rule))
		p.secret = p.secret || secrets.MayBeKey(n.Key)
		p.silenced = p.silenced || f.Severity != finding.Error && n.Ignored(f.Rule)
	}
	for _, path := range f.Related {
		if n, found := finder.Find(path); found && path != f.Path {
			p.related = append(p.related, relatedPlace{path, placeOf(n, false)})
		}
	}
	return p
}

// placeOf points at a scalar, and at the key of anything else.
func placeOf(n *source.Node, wantKey bool) source.Place {
	if wantKey || n.Kind == source.Null || n.IsCollection() {
		return n.KeyPlace()
	}
	return n.ValuePlace()
}

// describePlace returns "file:line" for a path of the document.
func (d *document) describePlace(path string) string {
	at := d.placeOne(finding.Finding{Path: path}, &source.Finder{Root: d.nodes()}).at
	return fmt.Sprintf("%s:%d", at.Source.File, at.Source.Position(at.Start).Line)
}

// sift counts findings, and returns those that are not ignored.
func (s *Summary) sift(findings []placed, opts CheckOptions) []placed {
	return slices.DeleteFunc(findings, func(p placed) bool {
		ignored := p.silenced || slices.Contains(opts.Ignore, p.Rule)
		switch {
		case ignored && p.Rule == rules.IgnoreComment.ID:
		case ignored:
			s.Ignored++
		case p.Severity == finding.Error:
			s.Errors++
		case p.Severity == finding.Warning:
			s.Warnings++
		default:
			s.Notes++
		}
		return ignored
	})
}

// list returns up to maxFindings, errors first if there are more, and then a count of the rest.
func (d *document) list(findings []placed) []Finding {
	if rest := len(findings) - maxFindings; rest > 0 {
		rank := map[finding.Severity]int{finding.Warning: 1, finding.Note: 2}
		slices.SortStableFunc(findings, func(a, b placed) int { return cmp.Compare(rank[a.Severity], rank[b.Severity]) })
		more := rules.TooManyFindings.At(nil, "%s not listed for this document", spelling.Count(rest, "more finding"))
		findings = append(findings[:maxFindings], d.placeOne(more, &source.Finder{Root: d.nodes()}))
	}
	var listed []Finding
	for _, p := range findings {
		listed = append(listed, d.describe(p))
	}
	return listed
}

func (d *document) describe(p placed) Finding {
	if p.Object.Kind == d.object.Kind && p.Object.Name == d.object.Name {
		p.Object = finding.Object{}
	}
	f := Finding{Kind: d.object.Kind, Namespace: d.object.Namespace, Name: d.object.Name, Finding: p.Finding}
	text := p.at.Source
	if text == nil {
		return f
	}
	start, end := text.Position(p.at.Start), text.Position(p.at.End)
	f.File, f.Line, f.Column, f.EndLine, f.EndColumn = text.File, start.Line, start.Column, end.Line, end.Column
	for _, related := range p.related {
		at := related.at.Source.Position(related.at.Start)
		f.RelatedPlaces = append(f.RelatedPlaces, Place{Path: related.path, Line: at.Line, Column: at.Column})
	}
	if !p.secret {
		f.Excerpt.Text, f.Excerpt.Column, f.Excerpt.Width = p.at.Excerpt(rules.AboutKey(p.Rule))
	}
	return f
}

var ruleIndex = sync.OnceValues(func() (ids []string, severities map[string]finding.Severity) {
	severities = map[string]finding.Severity{}
	for _, rule := range Rules() {
		ids, severities[rule.ID] = append(ids, rule.ID), rule.Severity
	}
	return ids, severities
})

func checkIgnore(comment source.Ignore) finding.List {
	if len(comment.Rules) == 0 {
		return finding.List{rules.IgnoreComment.At(nil, "the comment names no rule").WithHint("write # machinespec:ignore RULE")}
	}
	var findings finding.List
	ids, severities := ruleIndex()
	for _, id := range comment.Rules {
		switch severities[id] {
		case "":
			findings = append(findings, rules.IgnoreComment.At(nil, "there is no rule %q, so the comment silences nothing", id).
				WithHint("%s", spelling.Suggestion(id, ids, "machinespec explain lists the rules")))
		case finding.Error:
			findings = append(findings, rules.IgnoreComment.At(nil, "%s is an error, which a comment cannot silence", id).
				WithHint("fix it, or pass --ignore %s", id))
		case finding.Warning, finding.Note:
		}
	}
	return findings
}
