package machinespec

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
)

// usage is what the rules of a set read.
type usage struct {
	rows  map[*row]bool
	named map[finding.Object]bool
}

func findUsage(s *Set) usage {
	u := usage{map[*row]bool{}, map[finding.Object]bool{}}
	for _, d := range s.documents {
		for _, t := range d.values {
			for _, read := range s.kinds().readsOf(t.row) {
				u.rows[read] = true
			}
			if t.row.names != nil {
				for _, object := range t.row.names(t.value) {
					u.named[object], u.named[withoutNamespace(object)] = true, true
				}
			}
		}
	}
	return u
}

// matters reports whether a document is checked, or a rule reads that very object.
func (s *Set) matters(d *document) bool {
	u := cached(s, findUsage)
	return slices.ContainsFunc(d.values, func(t typed) bool {
		return !t.row.related || u.rows[t.row] && (!t.row.byName || u.named[d.object])
	})
}
