package machinespec

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
	"github.com/machinespec/machinespec/internal/spelling"
)

// Suite is the kinds and rules that a run knows. It does not change, and is safe for
// concurrent use. A nil Suite has the built-in ones; [NewSuite] adds to them.
type Suite struct {
	rows   []*row
	byName map[string][]*row
	// wanted has, for each name of a kind that is only read, the fields that any row reads.
	wanted func() map[string]source.Fields
	// rules are sorted by ID.
	rules func() []finding.Rule

	analyses      map[*row][]analysis
	analyzerRules []finding.Rule
}

// builtIn is the one table of kinds. Each document package has its rows in a kind_*.go file.
var builtIn = sync.OnceValue(func() *Suite {
	s := newSuite(rowsOf(slices.Concat(machineClassKinds(), cpmsKinds(), disruptionKinds(), installerKinds(), kmetalKinds(),
		netPlanKinds(), []Kind{projectKind()})))
	for _, r := range s.rows {
		r.builtIn = true
	}
	return s
})

func (s *Suite) orBuiltIn() *Suite {
	if s == nil || s.rows == nil {
		return builtIn()
	}
	return s
}

func newSuite(rows []*row) *Suite {
	s := &Suite{byName: map[string][]*row{}, analyses: map[*row][]analysis{}}
	s.addWithReads(rows)
	s.wanted, s.rules = sync.OnceValue(s.wantedFields), sync.OnceValue(s.collectRules)
	return s
}

func (s *Suite) addWithReads(rows []*row) {
	for _, r := range rows {
		if !slices.Contains(s.byName[r.name()], r) {
			s.add(r)
			s.addWithReads(r.reads)
		}
	}
}

// add puts a row that is checked before those that only read the same kind, as reading goes by the first row.
func (s *Suite) add(r *row) {
	s.rows = append(s.rows, r)
	if r.related {
		s.byName[r.name()] = append(s.byName[r.name()], r)
	} else {
		s.byName[r.name()] = slices.Insert(s.byName[r.name()], 0, r)
	}
}

func (s *Suite) wantedFields() map[string]source.Fields {
	wanted := map[string]source.Fields{}
	for name, rows := range s.byName {
		if !slices.ContainsFunc(rows, func(r *row) bool { return !r.related }) {
			wanted[name] = source.Fields{"metadata": {}}
			for _, r := range rows {
				wanted[name] = wanted[name].Union(decode.TypeOf(r.goType).WantedFields())
			}
		}
	}
	return wanted
}

// kindless returns the row that documents with no kind are to be read as.
func (s *Suite) kindless(name string) (*row, error) {
	var known []string
	for _, r := range s.rows {
		if r.apiVersion == "" && r.isChecked() {
			if strings.EqualFold(r.name(), name) {
				return r, nil
			}
			known = append(known, r.name())
		}
	}
	return nil, fmt.Errorf("cannot read documents as %q; use %s", name, spelling.Or(known))
}

// Kinds returns every built-in sort of document that has a schema.
func Kinds() []Kind { return builtIn().Kinds() }

// LookupKind returns one of the [Kinds] by its name, in any letter case, or by a short name such as cpms.
func LookupKind(name string) (Kind, error) { return builtIn().LookupKind(name) }

// Rules returns every rule of every package, sorted by ID.
func Rules() []finding.Rule { return builtIn().Rules() }

// Kinds is [Kinds] with the suite's own.
func (s *Suite) Kinds() []Kind {
	var kinds []Kind
	for _, r := range s.orBuiltIn().rows {
		if !r.related {
			kinds = append(kinds, r.kind())
		}
	}
	return kinds
}

// LookupKind is [LookupKind] among the suite's kinds.
func (s *Suite) LookupKind(name string) (Kind, error) {
	var names []string
	for _, k := range s.Kinds() {
		if strings.EqualFold(k.Name, name) || name != "" && strings.EqualFold(k.row.shortName, name) {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return Kind{}, fmt.Errorf("there is no schema for %q; use %s", name, spelling.Or(names))
}

// Rules is [Rules] with the suite's own.
func (s *Suite) Rules() []finding.Rule { return slices.Clone(s.orBuiltIn().rules()) }

func (s *Suite) collectRules() []finding.Rule {
	all := append(rules.All(), s.analyzerRules...)
	for _, r := range s.rows {
		all = append(all, r.rules...)
	}
	slices.SortFunc(all, func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) })
	return slices.Compact(all)
}

func (s *Suite) rule(id string) (finding.Rule, bool) {
	i, found := slices.BinarySearchFunc(s.rules(), id, func(rule finding.Rule, id string) int { return strings.Compare(rule.ID, id) })
	if !found {
		return finding.Rule{}, false
	}
	return s.rules()[i], true
}

// readsOf returns the rows that the rules of a row and its analyzers take from the set.
func (s *Suite) readsOf(r *row) []*row {
	reads := r.reads
	for _, a := range s.analyses[r] {
		reads = slices.Concat(reads, a.reads)
	}
	return reads
}
