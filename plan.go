package machinespec

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
)

// Plan is what applying a change will do. No list is nil.
type Plan struct {
	// Changes are sorted by cluster, kind, namespace and name.
	Changes []Change `json:"changes"`
	// Findings are those that the change brings, update rules included.
	Findings []Finding   `json:"findings"`
	Summary  PlanSummary `json:"summary"`
}

// Action is what becomes of an object.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one object that is created, updated or deleted.
type Change struct {
	Cluster   string `json:"cluster"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Action    Action `json:"action"`
	// Risk is that of the worst effect.
	Risk             finding.Risk `json:"risk"`
	MachinesReplaced int          `json:"machinesReplaced"`
	// Fields are those that an update changes. A Secret has its keys, with masked values.
	Fields  []FieldChange    `json:"fields"`
	Effects []finding.Effect `json:"effects"`
}

// FieldChange is one value that differs.
type FieldChange struct {
	// Path is written like a finding's.
	Path string `json:"path"`
	// Old and New are JSON, or nil where the field is absent.
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// PlanSummary counts a plan's changes.
type PlanSummary struct {
	Create           int `json:"create"`
	Update           int `json:"update"`
	Delete           int `json:"delete"`
	MachinesReplaced int `json:"machinesReplaced"`
	// Risk is that of the worst change, and safe if there is none.
	Risk finding.Risk `json:"risk"`
}

// Err returns nil unless the change brings an error. See [Report.Err].
func (p Plan) Err() error { return Report{Findings: p.Findings}.Err() }

// PlanChange returns what it does to apply next in the place of old. Only meaning counts:
// not comments, the order of keys, a default that is written out, status, or what the API server sets.
func PlanChange(old, next *Set) Plan {
	return PlanClusters([]Cluster{{Previous: old, Set: next}}, CheckOptions{})
}

// PlanClusters is [PlanChange] for each cluster's Previous and Set. opts apply to the findings.
func PlanClusters(clusters []Cluster, opts CheckOptions) Plan {
	plan := Plan{Changes: []Change{}, Summary: PlanSummary{Risk: finding.Safe}}
	var r reporter
	for _, c := range clusters {
		old, next := cmp.Or(c.Previous, opts.Previous).orEmpty(), c.Set.orEmpty()
		r.add(c.Name, next, broughtFindings(old, next, opts))
		if lost := old.unreadOnlyIn(next); lost != nil {
			r.add(c.Name, &Set{documents: old.documents, suite: old.suite}, lost)
		}
		for _, change := range changes(old, next) {
			change.Cluster = c.Name
			plan.add(change)
		}
	}
	slices.SortStableFunc(plan.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	opts.Ignore = append(slices.Clip(opts.Ignore), rules.IgnoreComment.ID)
	plan.Findings = r.report(opts).Findings
	return plan
}

func (p *Plan) add(c Change) {
	p.Changes = append(p.Changes, c)
	*map[Action]*int{Create: &p.Summary.Create, Update: &p.Summary.Update, Delete: &p.Summary.Delete}[c.Action]++
	if p.Summary.MachinesReplaced += c.MachinesReplaced; c.Risk.AtLeast(p.Summary.Risk) {
		p.Summary.Risk = c.Risk
	}
}

// broughtFindings returns, for each document of next, the findings that old did not have.
func broughtFindings(old, next *Set, opts CheckOptions) []finding.List {
	flatten := func(s *Set, lists []finding.List) (all finding.List) {
		for i, list := range lists {
			for _, f := range list {
				// An export has the namespace that a file may leave out.
				f.Object = finding.Object{Kind: s.documents[i].object.Kind, Name: s.documents[i].object.Name}
				all = append(all, f)
			}
		}
		return all
	}
	opts.Previous = nil
	was := flatten(old, old.findings(opts))
	opts.Previous = old
	now := next.findings(opts)
	inherited := check.Inherited(was, flatten(next, now))
	for i, list := range now {
		now[i] = nil
		for j, f := range list {
			if !inherited[j] {
				now[i] = append(now[i], f)
			}
		}
		inherited = inherited[len(list):]
	}
	return now
}

// unread returns why the document's objects are not known, if that is so.
func (d *document) unread() *finding.Finding {
	for i, f := range slices.Backward(d.findings) {
		if d.failedAt != nil || f.Rule == rules.BuildFailed.ID || f.Rule == rules.CutOff.ID {
			return &d.findings[i]
		}
	}
	return nil
}

// unreadFiles returns the files that hold text whose objects are not known. A failed build is "".
func unreadFiles(s *Set) map[string]bool {
	files := map[string]bool{}
	for _, d := range s.documents {
		if d.unread() != nil && d.failedAt != nil {
			files[d.source.File] = true
		} else if d.unread() != nil {
			files[""] = true
		}
	}
	return files
}

// unreadOnlyIn warns, for each document, of what could not be read in s and is mended in next.
func (s *Set) unreadOnlyIn(next *Set) (lists []finding.List) {
	for i, d := range s.documents {
		if why := d.unread(); why != nil && (d.failedAt == nil || !cached(next, unreadFiles)[d.source.File]) {
			if lists == nil {
				lists = make([]finding.List, len(s.documents))
			}
			lists[i] = finding.List{rules.PreviousUnread.At(nil, "the previous version could not be read, so its objects count as new: %s", why.Message)}
		}
	}
	return lists
}
