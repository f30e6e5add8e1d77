package machinespec

import (
	"cmp"
	"slices"
	"sync"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/parallel"
	"github.com/machinespec/machinespec/internal/source"
)

// versions are an object before and after a change. Either may be nil.
type versions struct{ old, next *document }

func (v versions) latest() *document { return cmp.Or(v.next, v.old) }

// pairUp takes the last of an object that is given twice, as a cluster would.
func pairUp(old, next *Set) (pairs []versions) {
	isPlanned := func(s *Set, d *document) bool {
		return len(d.values) > 0 && s.find(d.object, func(other *document) bool { return other.object == d.object && other.as(d.values[0].row) != nil }) == d &&
			(d.isSubject() || d.object.Kind == "Secret")
	}
	paired := map[*document]bool{}
	var waiting []*document
	for _, d := range next.documents {
		if isPlanned(next, d) {
			waiting = append(waiting, d)
		}
	}
	for _, exact := range []bool{true, false} {
		waiting = slices.DeleteFunc(waiting, func(d *document) bool {
			was := old.find(d.object, func(was *document) bool {
				return !paired[was] && was.as(d.values[0].row) != nil && (!exact || was.object == d.object) && isPlanned(old, was)
			})
			if was != nil || !exact {
				pairs, paired[was] = append(pairs, versions{was, d}), true
			}
			return was != nil
		})
	}
	// What may be in text that no longer parses is not taken for deleted.
	unread, unreadBefore := cached(next, unreadFiles), cached(old, unreadFiles)
	for _, was := range old.documents {
		if !paired[was] && isPlanned(old, was) && !unread[""] && !unread[was.source.File] && len(unread) <= len(unreadBefore) {
			pairs = append(pairs, versions{old: was})
		}
	}
	return slices.DeleteFunc(pairs, func(v versions) bool {
		return v.latest().object.Kind == "Secret" && (v.old == nil || !old.matters(v.old)) && (v.next == nil || !next.matters(v.next))
	})
}

func changes(old, next *Set) (all []Change) {
	pairs := pairUp(old, next)
	fields := make([][]source.Difference, len(pairs))
	parallel.For(len(pairs), func(i int) { fields[i] = pairs[i].differences() })
	changed := map[finding.Object]bool{}
	for i, v := range pairs {
		if object := v.latest().object; v.old == nil || v.next == nil || fields[i] != nil {
			changed[object], changed[finding.Object{Kind: object.Kind, Name: object.Name}] = true, true
		}
	}
	planned := make([]*Change, len(pairs))
	together := &together{old: old, next: next}
	parallel.For(len(pairs), func(i int) {
		v := pairs[i]
		t, object := v.latest().values[0], v.latest().object
		differs := v.old == nil || v.next == nil || fields[i] != nil
		// An object that stays as it is may name one that does not.
		if !differs && (t.row.names == nil || !slices.ContainsFunc(t.row.names(t.value), func(named finding.Object) bool {
			return changed[finding.Object{Kind: named.Kind, Name: named.Name}]
		})) {
			return
		}
		impact := together.impact(t.row, v)
		if !differs && len(impact.Effects) == 0 {
			return
		}
		c := Change{
			Kind: object.Kind, Namespace: object.Namespace, Name: object.Name, Action: v.action(), Risk: impact.Risk(),
			MachinesReplaced: impact.MachinesReplaced, Fields: []FieldChange{}, Effects: append([]finding.Effect{}, impact.Effects...),
		}
		for _, field := range fields[i] {
			c.Fields = append(c.Fields, FieldChange(field))
		}
		planned[i] = &c
	})
	for _, c := range planned {
		if c != nil {
			all = append(all, *c)
		}
	}
	return all
}

func (v versions) action() Action {
	switch {
	case v.old == nil:
		return Create
	case v.next == nil:
		return Delete
	}
	return Update
}

// together holds the effects of the kinds whose objects are planned all at once.
type together struct {
	old, next *Set

	mu      sync.Mutex
	effects map[*row]map[finding.Object][]finding.Effect
}

func (t *together) impact(r *row, v versions) (impact finding.Impact) {
	if !r.builtIn {
		defer recoverAs(r.owner(), func(f finding.Finding) {
			impact = finding.Impact{Effects: []finding.Effect{finding.Dangerous.Effect("the effect is not known, as %s", f.Message)}}
		})
	}
	if r.planAll == nil && r.plan == nil {
		return finding.Impact{}
	}
	if r.planAll == nil {
		return r.plan(v.old.valueAs(r), v.next.valueAs(r), t.old, t.next)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.effects[r] == nil {
		byObject := map[finding.Object][]finding.Effect{}
		for _, effect := range r.planAll(t.old, t.next).Effects {
			byObject[effect.Object] = append(byObject[effect.Object], effect)
		}
		if t.effects == nil {
			t.effects = map[*row]map[finding.Object][]finding.Effect{}
		}
		t.effects[r] = byObject
	}
	return finding.Impact{Effects: t.effects[r][v.latest().object]}
}
