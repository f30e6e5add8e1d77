package machinespec

import (
	"cmp"
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/source"
)

// Locate gives lines and excerpts to the findings that a package's Parse or Validate
// returned for data, which holds one document. They keep their order, and the
// document's ignore comments apply.
func Locate(name string, data []byte, findings finding.List) Report {
	d := &document{source: &source.Source{File: name}, failedAt: &source.Span{}}
	if chunks := source.First(name, data, 1); len(chunks) > 0 {
		parsed := chunks[0].Whole().Parse()
		d = &document{source: parsed.Source, root: parsed.Root, commented: []*source.Source{parsed.Source}}
		if parsed.Root == nil {
			d.failedAt = &parsed.FailedAt
		}
	}
	r := reporter{keepOrder: true}
	r.add("", &Set{files: []string{name}, documents: []*document{d}}, []finding.List{findings})
	report := r.report(CheckOptions{})
	report.Summary.Documents = 1
	return report
}

// Locate gives files and lines to findings from elsewhere, such as a planner's
// error. Each must name its Object (see [finding.List.In]), or it gets no place.
func (s *Set) Locate(findings finding.List) Report {
	s = Join(s, &Set{documents: []*document{{}}})
	nowhere := s.documents[len(s.documents)-1]
	byDocument := map[*document]finding.List{}
	for _, f := range findings {
		d := cmp.Or(s.findFor(f), nowhere)
		byDocument[d] = append(byDocument[d], f)
	}
	lists := make([]finding.List, len(s.documents))
	for i, d := range s.documents {
		lists[i] = byDocument[d]
	}
	return s.report(lists, CheckOptions{})
}

// findFor prefers an object that the row with f's rule reads, as two rows may read kinds of one name.
func (s *Set) findFor(f finding.Finding) *document {
	for _, r := range builtIn().rows {
		if slices.ContainsFunc(r.rules, func(rule finding.Rule) bool { return rule.ID == f.Rule }) {
			if d := s.find(f.Object, isReadBy(r)); d != nil {
				return d
			}
		}
	}
	return s.find(f.Object, func(d *document) bool { return len(d.values) > 0 })
}
