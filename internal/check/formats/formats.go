// Package formats defines each named string format once: its matcher, its JSON
// Schema pattern and its sentence for people. A field takes one with the tag
// format:"NAME".
package formats

import (
	"regexp"
	"slices"
	"sync"
)

// Format is one form that a string may have to have.
type Format struct {
	Name string
	// Noun finishes the sentence `"x" is not ...`.
	Noun string
	// Hint says what the format looks like.
	Hint string
	// Pattern goes into schemas, so it is valid in both Go and ECMAScript. It may
	// pass more than Match does, but never less.
	Pattern string
	// Match decides. If it is nil, Pattern does.
	Match func(string) bool
}

// All returns every format.
func All() []Format {
	return slices.Concat(common(), machineClass(), kmetal(), cpms(), disruption(), installer())
}

var byName = sync.OnceValue(func() map[string]*Format {
	table := map[string]*Format{}
	for _, format := range All() {
		if format.Match == nil {
			format.Match = matcher(format.Pattern)
		}
		table[format.Name] = &format
	}
	return table
})

// Get returns a format, with its Match set. Names come from source code, never
// from input, so an unknown one panics.
func Get(name string) *Format {
	format, ok := byName()[name]
	if !ok {
		panic("formats: no format is named " + name)
	}
	return format
}

// Exists reports whether a format has that name.
func Exists(name string) bool { return byName()[name] != nil }

// matcher compiles a pattern on first use, which keeps start-up quick.
func matcher(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}
