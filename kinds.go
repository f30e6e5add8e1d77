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

// builtIn is the one table of kinds. Each document package has its rows in a kind_*.go file.
var builtIn = sync.OnceValue(func() *table {
	return newTable(slices.Concat(machineClassKinds(), cpmsKinds(), disruptionKinds(), installerKinds(), kmetalKinds(), []Kind{projectKind()}))
})

// table holds kinds, and those that they read.
type table struct {
	rows   []*row
	byName map[string][]*row
	// wanted has, for each name of a kind that is only read, the fields that any row reads.
	wanted func() map[string]source.Fields
}

func newTable(kinds []Kind) *table {
	t := &table{byName: map[string][]*row{}}
	for _, kind := range kinds {
		t.add(kind.row)
	}
	t.wanted = sync.OnceValue(t.wantedFields)
	return t
}

func (t *table) add(r *row) {
	if slices.Contains(t.byName[r.name()], r) {
		return
	}
	t.rows, t.byName[r.name()] = append(t.rows, r), append(t.byName[r.name()], r)
	for _, read := range r.reads {
		t.add(read)
	}
}

func (t *table) wantedFields() map[string]source.Fields {
	wanted := map[string]source.Fields{}
	for name, rows := range t.byName {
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
func (t *table) kindless(name string) (*row, error) {
	var known []string
	for _, r := range t.rows {
		if r.apiVersion == "" && r.isChecked() {
			if strings.EqualFold(r.name(), name) {
				return r, nil
			}
			known = append(known, r.name())
		}
	}
	return nil, fmt.Errorf("cannot read documents as %q; use %s", name, spelling.Or(known))
}

// Kinds returns every sort of document that has a schema.
func Kinds() []Kind {
	var kinds []Kind
	for _, r := range builtIn().rows {
		if !r.related {
			kinds = append(kinds, r.kind())
		}
	}
	return kinds
}

// LookupKind returns one of the [Kinds] by its name, in any letter case, or by a short name such as cpms.
func LookupKind(name string) (Kind, error) {
	var names []string
	for _, k := range Kinds() {
		if names = append(names, k.Name); strings.EqualFold(k.Name, name) || name != "" && strings.EqualFold(k.row.shortName, name) {
			return k, nil
		}
	}
	return Kind{}, fmt.Errorf("there is no schema for %q; use %s", name, spelling.Or(names))
}

// Rules returns every rule of every package, sorted by ID.
func Rules() []finding.Rule {
	all := rules.All()
	for _, r := range builtIn().rows {
		all = append(all, r.rules...)
	}
	slices.SortFunc(all, func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) })
	return slices.Compact(all)
}
