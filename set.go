package machinespec

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
)

// Set is the documents of one cluster. It does not change once loaded, and is safe
// for concurrent use. The zero value and nil are empty.
type Set struct {
	files     []string
	documents []*document
	skipped   int
	suite     *Suite

	mu sync.Mutex
	// cache holds what has been worked out of the documents, by its type.
	cache map[reflect.Type]func() any
}

// Objects returns the set's documents of type T, in the order of the input. T is a
// type that a document package checks or reads, such as machineclass.MachineClass
// or machineclass.Secret, or a pointer to one.
// A value that could not be decoded is left zero, so check
// the set first. A Secret whose values are encrypted or sealed is left out.
// The objects share memory with the set: deep-copy one to change it.
func Objects[T any](s *Set) []T { return slices.Clone(all[T](s.readable())) }

// Related returns the set's objects as a document package's planners take them. R is
// that package's Related type, such as cpms.Related; for any other type it is zero.
// The objects share memory with the set.
func Related[R any](s *Set) (related R) {
	for _, r := range builtIn().rows {
		if gather, ok := r.gather.(func(*Set) R); ok {
			return cached(s.readable(), gather)
		}
	}
	return related
}

func (s *Set) orEmpty() *Set {
	if s == nil {
		return &Set{}
	}
	return s
}

func (s *Set) kinds() *Suite { return s.suite.orBuiltIn() }

// cached calls compute once for each set and type, as every object of a kind may ask for the same.
func cached[T any](s *Set, compute func(*Set) T) T {
	s.mu.Lock()
	get := s.cache[reflect.TypeFor[T]()]
	if get == nil {
		if s.cache == nil {
			s.cache = map[reflect.Type]func() any{}
		}
		get = sync.OnceValue(func() any { return compute(s) })
		s.cache[reflect.TypeFor[T]()] = get
	}
	s.mu.Unlock()
	return get().(T)
}

// all is Objects without the copy.
func all[T any](s *Set) []T {
	if len(s.documents) < 4 { // Looking is quicker than remembering.
		return collectObjects[T](s)
	}
	return cached(s, collectObjects[T])
}

func collectObjects[T any](s *Set) (objects []T) {
	for _, d := range s.documents {
		for _, t := range d.values {
			if object, ok := t.value.(*T); ok {
				objects = append(objects, *object)
			} else if pointer, ok := t.value.(T); ok {
				objects = append(objects, pointer)
			}
		}
	}
	return objects
}

// Join returns one set with the documents of all the given ones, and the first [Suite] that any has.
func Join(sets ...*Set) *Set {
	joined := &Set{}
	for _, s := range sets {
		s = s.orEmpty()
		joined.files = append(joined.files, s.files...)
		joined.documents = append(joined.documents, s.documents...)
		joined.skipped, joined.suite = joined.skipped+s.skipped, cmp.Or(joined.suite, s.suite)
	}
	return joined
}
