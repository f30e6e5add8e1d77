package decode

import (
	"strings"

	"github.com/machinespec/machinespec/internal/source"
)

// Paths is a set of field paths that also knows what is above and below them.
// The zero value is empty.
type Paths struct {
	// members is true for the paths in the set, and false for those above them.
	members map[string]bool
}

var brackets = strings.NewReplacer("[", ".", "]", "")

// dotted lets paths compare equal, as the parser cannot tell a map's key from a field.
func dotted(path string) string { return brackets.Replace(path) }

// Add puts a path in the set.
func (p *Paths) Add(path string) {
	if p.members == nil {
		p.members = map[string]bool{}
	}
	for parent := range source.Parents(path) {
		if _, known := p.members[dotted(parent)]; !known {
			p.members[dotted(parent)] = false
		}
	}
	p.members[dotted(path)] = true
}

// IsEmpty reports whether nothing has been added.
func (p Paths) IsEmpty() bool { return p.members == nil }

// Has reports whether path is in the set.
func (p Paths) Has(path string) bool { return !p.IsEmpty() && p.members[dotted(path)] }

// HasAbove reports whether a path above path is in the set.
func (p Paths) HasAbove(path string) bool {
	if p.IsEmpty() {
		return false
	}
	for parent := range source.Parents(path) {
		if p.Has(parent) {
			return true
		}
	}
	return false
}

// HasAtOrUnder reports whether path, or a path below it, is in the set.
func (p Paths) HasAtOrUnder(path string) bool {
	_, known := p.members[dotted(path)]
	return known
}
