package machinespec

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/input"
	"github.com/machinespec/machinespec/internal/source"
)

// document is what is kept of one object, or of text that gave only findings.
type document struct {
	source *source.Source
	// root is nil if parsing source again gives it, or if the text did not parse.
	root *source.Node
	// failedAt is set if the text did not parse.
	failedAt *source.Span
	// below is the path of its file below the folder that was given, if one was.
	below string
	// made is nil for a document that is written as it stands.
	made *input.Made

	object finding.Object
	values []typed
	// findings are those of reading, but for the ones that each of values has.
	findings finding.List
	// commented are the sources whose ignore comments are checked with this document.
	commented []*source.Source
}

// typed is a document as one Go type.
type typed struct {
	row    *row
	value  any
	result decode.Result
	// misfit is set if an unknown value did not fit its field.
	misfit bool
}

// nodes returns the document's values with their places, or nil if it did not parse.
func (d *document) nodes() *source.Node {
	if d.made != nil && d.made.Removals != nil {
		return d.made.Removals
	}
	if d.root != nil || d.failedAt != nil || d.source == nil {
		return d.root
	}
	return d.source.Nodes()
}

// counts reports whether the document is one of the summary's documents.
func (d *document) counts() bool { return d.failedAt != nil || d.object.Kind != "" }

// isSubject reports whether the document is checked or planned, and not only read.
func (d *document) isSubject() bool {
	return slices.ContainsFunc(d.values, func(t typed) bool { return !t.row.related || t.row.plan != nil })
}

// isCopyOf reports whether two documents are exactly the same object.
func (d *document) isCopyOf(other *document) bool {
	return d.object == other.object && d.isOfKind(other)
}

// isOfKind tells apart kinds of one name, such as OpenShift's Machine and liken's.
func (d *document) isOfKind(other *document) bool {
	return len(other.values) > 0 && d.as(other.values[0].row) != nil
}

// hides reports whether f would only repeat a failure to decode this document.
func (d *document) hides(f finding.Finding) bool {
	return slices.ContainsFunc(d.values, func(t typed) bool { return t.result.Hides(f) })
}

// as returns the document as a row's type, or nil.
func (d *document) as(r *row) *typed {
	for i := range d.values {
		if d.values[i].row == r {
			return &d.values[i]
		}
	}
	return nil
}

// valueAs returns nil for a nil document.
func (d *document) valueAs(r *row) any {
	if d == nil {
		return nil
	}
	return d.as(r).value
}

// isReadBy returns a test for the documents that a row checks or reads.
func (s *Set) isReadBy(r *row) func(*document) bool {
	reads := s.kinds().readsOf(r)
	return func(d *document) bool {
		return slices.ContainsFunc(d.values, func(t typed) bool { return t.row == r || slices.Contains(reads, t.row) })
	}
}

func withoutNamespace(object finding.Object) finding.Object {
	return finding.Object{Kind: object.Kind, Name: object.Name}
}

// isOnlyPlanned is true of a Pod, say, unless an importer's kind reads it too.
func (d *document) isOnlyPlanned() bool {
	return len(d.values) > 0 && !slices.ContainsFunc(d.values, func(t typed) bool { return !t.row.onlyPlanned })
}
