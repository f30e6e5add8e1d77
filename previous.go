package machinespec

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
)

// This file finds the previous version of a document or a file.

// previousOf returns the document that d is an update of, or nil.
func (s *Set) previousOf(d *document, r *row, previous *Set) *document {
	if previous == nil {
		return nil
	}
	isOfRow := func(other *document) bool { return other.as(r) != nil }
	old := previous.find(d.object, isOfRow)
	if old != nil && old.below != d.below { // The object may be given twice, for two clusters.
		if inSameFile := cached(previous, indexByFile)[objectInFile{d.below, r, d.object}]; inSameFile != nil {
			return inSameFile
		}
	}
	if old != nil || !r.renames {
		return old
	}
	if first := cached(previous, firstOfEachRow)[r]; first != nil && s.find(first.object, isOfRow) == nil {
		return first
	}
	return nil
}

type objectInFile struct {
	below  string
	row    *row
	object finding.Object
}

func indexByFile(s *Set) map[objectInFile]*document {
	byFile := map[objectInFile]*document{}
	for _, d := range s.documents {
		for _, t := range d.values {
			byFile[objectInFile{d.below, t.row, d.object}] = d
		}
	}
	return byFile
}

func firstOfEachRow(s *Set) map[*row]*document {
	first := map[*row]*document{}
	for _, d := range slices.Backward(s.documents) {
		for _, t := range d.values {
			first[t.row] = d
		}
	}
	return first
}

// earlierVersionOf returns the documents of the file with the given path below its folder,
// and those of files that were named by themselves. A file that was named gets all.
func (s *Set) earlierVersionOf(below string) *Set {
	if s == nil || below == "" {
		return s
	}
	byFile := cached(s, func(s *Set) map[string][]*document {
		byFile := map[string][]*document{}
		for _, d := range s.documents {
			byFile[d.below] = append(byFile[d.below], d)
		}
		return byFile
	})
	if len(byFile[""]) == len(s.documents) {
		return s
	}
	return &Set{documents: slices.Concat(byFile[""], byFile[below])}
}
