package machinespec

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
)

// This file finds the documents of an object.

// index holds the documents of each object, in the order of the input. Each is also
// listed with anyNamespace.
type index map[finding.Object][]*document

const anyNamespace = "*"

func indexDocuments(s *Set) index {
	byObject := index{}
	for _, d := range s.documents {
		loose := finding.Object{Kind: d.object.Kind, Namespace: anyNamespace, Name: d.object.Name}
		byObject[d.object], byObject[loose] = append(byObject[d.object], d), append(byObject[loose], d)
	}
	return byObject
}

// find returns the last document that is the given object and that fits, or nil.
// A missing namespace stands for any, if no document has the same.
func (s *Set) find(object finding.Object, fits func(*document) bool) *document {
	for _, documents := range s.indexed(object) {
		for _, d := range slices.Backward(documents) {
			if fits(d) {
				return d
			}
		}
	}
	return nil
}

// findAll is find for every such document.
func (s *Set) findAll(object finding.Object, fits func(*document) bool) (found []*document) {
	for _, documents := range s.indexed(object) {
		for _, d := range documents {
			if fits(d) {
				found = append(found, d)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// indexed returns the documents that are exactly an object, and then those that may be.
func (s *Set) indexed(object finding.Object) [2][]*document {
	byObject, loose := cached(s, indexDocuments), withoutNamespace(object)
	if object.Namespace == "" {
		loose.Namespace = anyNamespace
	}
	return [2][]*document{byObject[object], byObject[loose]}
}

// named returns the documents of type T that are one of some objects, or would be with a namespace.
func named[T any](s *Set, objects ...finding.Object) (found []T) {
	if len(s.documents) < 4 { // Looking is quicker than an index.
		return collectObjects[T](s)
	}
	var keys []finding.Object
	for _, object := range objects {
		for _, key := range []finding.Object{object, withoutNamespace(object)} {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
				found = append(found, collectObjects[T](&Set{documents: cached(s, indexDocuments)[key]})...)
			}
		}
	}
	return found
}
