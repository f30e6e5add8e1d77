package machinespec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/parallel"
)

// CheckOptions say how to check a set. The zero value runs every rule but those of updates.
type CheckOptions struct {
	// Previous holds the objects as they are now. Those that are also in the set
	// are checked as updates.
	Previous *Set
	// Ignore holds the IDs of rules whose findings are left out.
	Ignore []string
	// ForPlanning checks the input of a planner, which does not guess: an object that
	// is given twice is an error.
	ForPlanning bool
}

// Check runs every rule. Findings come in the order of files, and then of lines.
func (s *Set) Check(opts CheckOptions) Report {
	s = s.orEmpty()
	return s.report(s.findings(opts), opts)
}

// findings returns those of each document.
func (s *Set) findings(opts CheckOptions) []finding.List {
	own, elsewhere := make([]finding.List, len(s.documents)), make([][]assigned, len(s.documents))
	parallel.For(len(s.documents), func(i int) {
		own[i], elsewhere[i] = s.checkDocument(s.documents[i], opts.Previous)
	})

	var byDocument map[*document]finding.List
	for _, list := range append(elsewhere, s.duplicates(opts), s.checkTogether()) {
		for _, a := range list {
			if byDocument == nil {
				byDocument = map[*document]finding.List{}
			}
			byDocument[a.document] = append(byDocument[a.document], a.Finding)
		}
	}
	for i, d := range s.documents {
		own[i] = append(own[i], byDocument[d]...)
	}
	return own
}

// assigned is a finding and the document that its paths lead into.
type assigned struct {
	finding.Finding
	document *document
}

func (s *Set) checkDocument(d *document, previous *Set) (own finding.List, elsewhere []assigned) {
	own = slices.Clone(d.findings)
	for _, t := range d.values {
		var found finding.List
		if t.row.validate != nil {
			found = append(t.row.validate(t.value, s), checkUpdate(d, t, previous)...)
		}
		for i := range found {
			if found[i].Object == d.object {
				found[i].Object = finding.Object{}
			}
		}
		for _, f := range t.result.With(found) {
			var target *document
			if f.Object != (finding.Object{}) {
				target = s.find(f.Object, isReadBy(t.row))
			}
			if target == nil {
				own = append(own, f)
			} else if !target.hides(f) {
				elsewhere = append(elsewhere, assigned{f, target})
			}
		}
	}
	return own, elsewhere
}

// checkUpdate drops what rests on a value of the old object that could not be decoded.
func checkUpdate(d *document, t typed, previous *Set) finding.List {
	if previous == nil || t.row.update == nil {
		return nil
	}
	old := previous.find(d.object, func(old *document) bool { return old.as(t.row) != nil })
	if old == nil {
		return nil
	}
	return slices.DeleteFunc(t.row.update(t.value, old.as(t.row).value), old.hides)
}

func (s *Set) checkTogether() []assigned {
	var all []assigned
	for _, r := range builtIn().rows {
		if r.together == nil || !slices.ContainsFunc(s.documents, isReadBy(r)) {
			continue
		}
		for _, f := range r.together(s) {
			if d := s.find(f.Object, isReadBy(r)); d != nil && !d.hides(f) {
				all = append(all, assigned{f, d})
			}
		}
	}
	return all
}

var namePath = field.NewPath("metadata", "name")

func (s *Set) duplicates(opts CheckOptions) []assigned {
	if len(s.documents) < 2 {
		return nil
	}
	type identity struct {
		row    *row
		object finding.Object
	}
	var found []assigned
	first, firstPlace := map[identity]*document{}, map[identity]string{}
	for _, d := range s.documents {
		if len(d.values) == 0 || d.object.Name == "" {
			continue
		}
		id := identity{d.values[0].row, d.object}
		if first[id] == nil {
			first[id] = d
			continue
		}
		if firstPlace[id] == "" {
			firstPlace[id] = first[id].describePlace(namePath.String())
		}
		f := rules.DuplicateObject.At(namePath, "%s is also defined at %s; the one applied last wins", d.object, firstPlace[id]).
			WithHint("keep one, or use --each if the files are for different clusters")
		if opts.ForPlanning {
			f = rules.AmbiguousObject.At(namePath, "%s is also defined at %s", d.object, firstPlace[id]).WithHint("keep one")
		}
		found = append(found, assigned{f, d})
	}
	return found
}

// Unread returns the errors of reading alone: text that did not parse, and values
// that did not fit their fields. Look at these before passing a set as Previous,
// since update rules skip what could not be read.
func (s *Set) Unread() Report {
	s = s.orEmpty()
	lost := make([]finding.List, len(s.documents))
	for i, d := range s.documents {
		reading := slices.Clone(d.findings)
		for _, t := range d.values {
			reading = append(reading, t.result.Findings...)
		}
		lost[i] = slices.DeleteFunc(reading.Only(finding.Error), func(f finding.Finding) bool { return f.Rule == rules.UnknownKey.ID })
	}
	return s.report(lost, CheckOptions{Ignore: []string{rules.IgnoreComment.ID}})
}
