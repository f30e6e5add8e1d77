package disruption

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// requirement is one term of a selector. apimachinery's labels.Selector does not
// serve here: it refuses the malformed keys and values that liken accepts.
type requirement struct {
	key string
	// values are sorted and distinct. With none, any value will do.
	values  []string
	negated bool
}

// requirements returns the terms of a valid selector, which may be nil.
func requirements(selector *metav1.LabelSelector) []requirement {
	if selector == nil {
		return nil
	}
	var terms []requirement
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		terms = append(terms, requirement{key: key, values: []string{selector.MatchLabels[key]}})
	}
	for _, e := range selector.MatchExpressions {
		terms = append(terms, requirement{
			key:     e.Key,
			values:  slices.Compact(slices.Sorted(slices.Values(e.Values))),
			negated: e.Operator == metav1.LabelSelectorOpNotIn || e.Operator == metav1.LabelSelectorOpDoesNotExist,
		})
	}
	return terms
}

func (r requirement) matches(labels map[string]string) bool {
	value, found := labels[r.key]
	if found && len(r.values) > 0 {
		_, found = slices.BinarySearch(r.values, value)
	}
	return found != r.negated
}

// labelIndex finds members by label, so that a budget for one rack costs as much
// as the rack and not as much as the fleet. Members are known by their position.
type labelIndex struct {
	members  []Member
	everyone []int
	// byKey has the keys that some selector needs a member to have.
	byKey map[string]*keyIndex
}

type keyIndex struct {
	all     []int
	byValue map[string][]int
}

// newLabelIndex reads each member's labels once, however many selectors there are.
func newLabelIndex(members []Member, selectors [][]requirement) *labelIndex {
	x := &labelIndex{members: members, everyone: make([]int, len(members)), byKey: map[string]*keyIndex{}}
	for _, term := range slices.Concat(selectors...) {
		if !term.negated && x.byKey[term.key] == nil {
			x.byKey[term.key] = &keyIndex{byValue: map[string][]int{}}
		}
	}
	for i := range members {
		x.everyone[i] = i
		for key, value := range members[i].Labels {
			if index := x.byKey[key]; index != nil {
				index.all = append(index.all, i)
				index.byValue[value] = append(index.byValue[value], i)
			}
		}
	}
	return x
}

// selection is the members that meet one term of a selector, and the terms that
// they have yet to meet.
type selection struct {
	candidates [][]int
	size       int
	rest       []requirement
}

// narrow starts from the term that the fewest members meet.
func (x *labelIndex) narrow(terms []requirement) selection {
	best, chosen := selection{candidates: [][]int{x.everyone}, size: len(x.everyone), rest: terms}, -1
	for i, term := range terms {
		if term.negated {
			continue
		}
		if s := x.meeting(term); s.size <= best.size {
			best, chosen = s, i
		}
	}
	if chosen >= 0 {
		best.rest = slices.Concat(terms[:chosen], terms[chosen+1:])
	}
	return best
}

func (x *labelIndex) meeting(term requirement) selection {
	index := x.byKey[term.key]
	if len(term.values) == 0 {
		return selection{candidates: [][]int{index.all}, size: len(index.all)}
	}
	var s selection
	for _, value := range term.values {
		s.candidates = append(s.candidates, index.byValue[value])
		s.size += len(index.byValue[value])
	}
	return s
}

// each visits every selected member once.
func (x *labelIndex) each(s selection, visit func(member int)) {
	for _, candidates := range s.candidates {
		for _, i := range candidates {
			if !slices.ContainsFunc(s.rest, func(term requirement) bool { return !term.matches(x.members[i].Labels) }) {
				visit(i)
			}
		}
	}
}
