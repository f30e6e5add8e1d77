package files

import (
	"iter"
	"strings"
)

// GlobIndex holds a value for each of many glob patterns, by the literal folders that the
// pattern starts with, so that a path is tried against few. The zero value is empty.
type GlobIndex[T any] struct{ byPrefix map[string][]T }

// Add files a value under a pattern, which is written with forward slashes.
func (x *GlobIndex[T]) Add(pattern string, value T) {
	if sign := strings.IndexAny(pattern, `*?[{\`); sign >= 0 {
		pattern = pattern[:max(strings.LastIndexByte(pattern[:sign], '/'), 0)]
	}
	if x.byPrefix == nil {
		x.byPrefix = map[string][]T{}
	}
	x.byPrefix[pattern] = append(x.byPrefix[pattern], value)
}

// Candidates yields the values of all the patterns that may fit a path, or a folder above it.
func (x *GlobIndex[T]) Candidates(path string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for end := range len(path) + 1 {
			if end > 0 && end < len(path) && path[end] != '/' {
				continue
			}
			for _, value := range x.byPrefix[path[:end]] {
				if !yield(value) {
					return
				}
			}
		}
	}
}
