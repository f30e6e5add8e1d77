package machinespec

import (
	"reflect"
	"slices"
	"sync"

	"github.com/machinespec/machinespec/finding"
)

// Set is the documents of one cluster. It does not change once loaded, and is safe
// for concurrent use. The zero value and nil are empty.
type Set struct {
	files     []string
	documents []*document
	skipped   int

	mu     sync.Mutex
	byType map[reflect.Type]any // a []T for each T that was asked for

	indexed sync.Once
	byName  map[name][]*document
}

// name is the part of an object's identity that is never left out.
type name struct{ kind, name string }

// Objects returns the set's documents of type T, in the order of the input. T is a
// type that a document package checks or reads, such as machineclass.MachineClass
// or machineclass.Secret, or a pointer to one.
// A value that could not be decoded is left zero, so check
// the set first. The objects share memory with the set: deep-copy one to change it.
func Objects[T any](s *Set) []T { return slices.Clone(all[T](s.orEmpty())) }

func (s *Set) orEmpty() *Set {
	if s == nil {
		return &Set{}
	}
	return s
}

// all is Objects without the copy, as every object of a kind may ask for the same list.
func all[T any](s *Set) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	objects, ok := s.byType[reflect.TypeFor[T]()].([]T)
	if ok {
		return objects
	}
	for _, d := range s.documents {
		for _, t := range d.values {
			if object, ok := t.value.(*T); ok {
				objects = append(objects, *object)
			} else if pointer, ok := t.value.(T); ok {
				objects = append(objects, pointer)
			}
		}
	}
	if s.byType == nil {
		s.byType = map[reflect.Type]any{}
	}
	s.byType[reflect.TypeFor[T]()] = objects
	return objects
}

// Join returns one set with the documents of all the given ones.
func Join(sets ...*Set) *Set {
	joined := &Set{}
	for _, s := range sets {
		s = s.orEmpty()
		joined.files = append(joined.files, s.files...)
		joined.documents = append(joined.documents, s.documents...)
		joined.skipped += s.skipped
	}
	return joined
}

// find returns the last document that is the given object and that fits, or nil.
// A missing namespace stands for any, if no document has the same.
func (s *Set) find(object finding.Object, fits func(*document) bool) *document {
	s.indexed.Do(func() {
		s.byName = map[name][]*document{}
		for _, d := range s.documents {
			key := name{d.object.Kind, d.object.Name}
			s.byName[key] = append(s.byName[key], d)
		}
	})
	var loose *document
	for _, d := range slices.Backward(s.byName[name{object.Kind, object.Name}]) {
		switch {
		case !fits(d):
		case d.object.Namespace == object.Namespace:
			return d
		case loose == nil && (d.object.Namespace == "" || object.Namespace == ""):
			loose = d
		}
	}
	return loose
}
