package machinespec

import (
	"fmt"
	"sync"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/source"
	"github.com/machinespec/machinespec/internal/spelling"
)

// placed is a finding with the spans that it concerns.
type placed struct {
	finding.Finding
	at      source.Place
	related []relatedPlace
	// secret keeps it from having an excerpt.
	secret bool
	// silenced is set if an ignore comment covers it.
	silenced bool
	clusters []string
}

type relatedPlace struct {
	path string
	at   source.Place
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
		if n, found := finder.Find(path); found && path != f.Path && n.Source != nil {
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

// describe leaves out the excerpt, which takes longest.
func (d *document) describe(p placed) Finding {
	if p.Object.Kind == d.object.Kind && p.Object.Name == d.object.Name {
		p.Object = finding.Object{}
	}
	f := Finding{Kind: d.object.Kind, Namespace: d.object.Namespace, Name: d.object.Name, Clusters: p.clusters, Finding: p.Finding}
	text := p.at.Source
	if text == nil {
		return f
	}
	start, end := text.Position(p.at.Start), text.Position(p.at.End)
	f.File, f.Line, f.Column, f.EndLine, f.EndColumn = text.File, start.Line, start.Column, end.Line, end.Column
	for _, related := range p.related {
		at := related.at.Source.Position(related.at.Start)
		place := Place{Path: related.path, Line: at.Line, Column: at.Column}
		if related.at.Source.File != f.File {
			place.File = related.at.Source.File
		}
		f.RelatedPlaces = append(f.RelatedPlaces, place)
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
