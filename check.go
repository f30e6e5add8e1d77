package machinespec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/parallel"
	"github.com/machinespec/machinespec/internal/rules"
)

// CheckOptions say how to check a set. The zero value runs every rule but those of updates.
type CheckOptions struct {
	// Previous holds the objects as they are now. Those that are also in the set
	// are checked as updates.
	Previous *Set
	// Ignore holds the IDs of rules whose findings are left out.
	Ignore []string
}

// Check runs every rule. Findings come in the order of files, and then of lines.
func (s *Set) Check(opts CheckOptions) Report {
	s = s.orEmpty()
	own, elsewhere := make([]finding.List, len(s.documents)), make([][]placed, len(s.documents))
	parallel.For(len(s.documents), func(i int) {
		own[i], elsewhere[i] = s.checkDocument(s.documents[i], opts.Previous)
	})

	extra := s.duplicates()
	for _, list := range append(elsewhere, s.checkTogether()) {
		for _, p := range list {
			extra[p.document] = append(extra[p.document], p.Finding)
		}
	}

	parts := make([]Report, len(s.documents))
	parallel.For(len(s.documents), func(i int) {
		d := s.documents[i]
		parts[i] = d.report(slices.Concat(d.findings, own[i], extra[d]), opts.Ignore)
	})
	return s.report(parts)
}

// placed is a finding and the document that its paths lead into.
type placed struct {
	finding.Finding
	document *document
}

func (s *Set) checkDocument(d *document, previous *Set) (own finding.List, elsewhere []placed) {
	for _, t := range d.values {
		if t.kind.validate == nil {
			continue
		}
		for _, f := range append(t.kind.validate(t.value, s), checkUpdate(d, t, previous)...) {
			target := d
			if f.Object != (finding.Object{}) && f.Object != d.object {
				target = s.find(f.Object, readBy(t.kind))
			}
			switch {
			case target == nil:
				own = append(own, f)
			case target.hides(f):
			case target == d:
				own = append(own, f)
			default:
				elsewhere = append(elsewhere, placed{f, target})
			}
		}
	}
	return own, elsewhere
}

// readBy tells apart kinds of one name: a package reads only one of them.
func readBy(k *kind) func(*document) bool {
	return func(d *document) bool {
		return slices.ContainsFunc(d.values, func(t typed) bool { return t.kind.Type.PkgPath() == k.Type.PkgPath() })
	}
}

func checkUpdate(d *document, t typed, previous *Set) finding.List {
	if previous == nil || t.kind.update == nil {
		return nil
	}
	old := previous.find(d.object, readBy(t.kind))
	if old == nil {
		return nil
	}
	return slices.DeleteFunc(t.kind.update(t.value, old.values[0].value), old.hides)
}

func (s *Set) checkTogether() []placed {
	var all []placed
	for _, r := range table() {
		if r.together == nil {
			continue
		}
		for _, f := range r.together(s) {
			if d := s.find(f.Object, readBy(&r.kinds[0])); d != nil && !d.hides(f) {
				all = append(all, placed{f, d})
			}
		}
	}
	return all
}

func (s *Set) duplicates() map[*document]finding.List {
	type identity struct {
		kind   *kind
		object finding.Object
	}
	found, first := map[*document]finding.List{}, map[identity]*document{}
	for _, d := range s.documents {
		if len(d.values) == 0 || d.object.Name == "" {
			continue
		}
		id := identity{d.values[0].kind, d.object}
		earlier, seen := first[id]
		if !seen {
			first[id] = d
			continue
		}
		path := field.NewPath("metadata", "name")
		at, _ := earlier.node.Find(path.String(), false)
		found[d] = finding.List{rules.DuplicateObject.At(path, "%s is also defined at %s:%d; the one applied last wins", d.object, earlier.file, at.Line).
			WithHint("keep one, or use --each if the files are for different clusters")}
	}
	return found
}

func (s *Set) report(parts []Report) Report {
	total := Report{Files: slices.Clone(s.files), Summary: Summary{Files: len(s.files), Skipped: s.skipped}}
	count := 0
	for _, part := range parts {
		count += len(part.Findings)
	}
	total.Findings = make([]Finding, 0, count)
	for _, part := range parts {
		total.Findings = append(total.Findings, part.Findings...)
		total.Summary = total.Summary.Plus(part.Summary)
	}
	return total
}

// Unread returns the errors of reading alone: text that did not parse, and values
// that did not fit their fields. Look at these before passing a set as Previous,
// since update rules pass over what could not be read.
func (s *Set) Unread() Report {
	s = s.orEmpty()
	parts := make([]Report, len(s.documents))
	for i, d := range s.documents {
		lost := slices.DeleteFunc(d.findings.Only(finding.Error), func(f finding.Finding) bool { return f.Rule == rules.UnknownKey.ID })
		if len(lost) > 0 {
			parts[i] = d.report(lost, nil)
		}
	}
	return s.report(parts)
}

// Locate gives files and lines to findings from elsewhere, such as a planner's
// error. Each must name its Object (see [finding.List.In]), or it gets no place.
func (s *Set) Locate(findings finding.List) Report {
	s, nowhere := s.orEmpty(), &document{}
	byDocument := map[*document]finding.List{}
	for _, f := range findings {
		// A rule's ID starts with its package, which settles a kind that two packages name.
		owner, _, _ := strings.Cut(f.Rule, "/")
		d := cmp.Or(
			s.find(f.Object, func(d *document) bool {
				return slices.ContainsFunc(d.values, func(t typed) bool { return path.Base(t.kind.Type.PkgPath()) == owner })
			}),
			s.find(f.Object, func(d *document) bool { return len(d.values) > 0 }),
			nowhere)
		byDocument[d] = append(byDocument[d], f)
	}
	var parts []Report
	for _, d := range s.documents {
		parts = append(parts, d.report(byDocument[d], nil))
	}
	unplaced := nowhere.report(byDocument[nowhere], nil)
	unplaced.Summary.Documents = 0
	return s.report(append(parts, unplaced))
}
