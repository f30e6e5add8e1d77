package disruption

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/spelling"
)

// validateCoverage notes budgets that do nothing and machines that have none.
// No default stands in here: the cluster may have one that the input leaves out.
func validateCoverage(all []MachineDisruptionBudget, members []Member) finding.List {
	last := map[string]int{}
	for i := range all {
		last[all[i].Name] = i
	}
	var budgets []*MachineDisruptionBudget
	allValid := true
	for i := range all {
		switch budget := &all[i]; {
		case budget.Name != "" && last[budget.Name] != i:
		case budget.Spec.validate().HasErrors():
			allValid = false
		default:
			budgets = append(budgets, budget)
		}
	}

	t := newTree(budgets, members)
	stricter := t.stricterLimits()
	var findings finding.List
	for i, budget := range budgets {
		own := t.limits[i].validateUse(stricter[i])
		if isDefault(budget) && allValid {
			own = append(own, t.validateUncovered(members)...)
		}
		findings = append(findings, own.In(objectOf(budgetKind, &budget.ObjectMeta))...)
	}
	return findings
}

// validateUse takes the limits that make l needless.
func (l *limit) validateUse(stricter []*limit) finding.List {
	var f finding.Finding
	switch {
	case l.selected == 0:
		return finding.List{ruleSelectsNothing.At(selectorPath, "the selector matches none of the Machines, so this budget protects nothing").
			WithHint("compare it with the Machines' metadata.labels; spec.nodeLabels are not read").WithRelated(selectorPath)}
	case isDefault(l.budget) && l.max == 1:
		return nil // This is what liken itself creates.
	case l.max >= l.selected:
		f = ruleNeverBinds.At(limitPath, "maxUnavailable is %d and the budget selects %s, so it never holds one back", l.max, spelling.Count(int(l.selected), "machine"))
		if l.selected > 1 {
			f = f.WithHint("use less than %d", l.selected)
		}
	case len(stricter) == 0:
		return nil
	case stricter[0].budget == nil:
		f = ruleNeverBinds.At(limitPath, "maxUnavailable is %d, but the budget selects only leaders, which go one at a time anyway", l.max)
	default:
		f = ruleNeverBinds.At(limitPath, "maxUnavailable is %d, but budget %q selects the same machines too and allows %d", l.max, stricter[0].name, stricter[0].max).
			WithHint("a budget can only tighten another; lower this one, or raise %q", stricter[0].name)
	}
	return finding.List{f.WithRelated(selectorPath)}
}

// stricterLimits returns, by limit id, the limits that cover all of its machines
// and are full whenever it is.
func (t *tree) stricterLimits() [][]*limit {
	stricter := make([][]*limit, len(t.limits))
	started := make([]bool, len(t.limits))
	visited := make([]bool, len(t.groups))
	lastSeenIn := make([]*group, len(t.limits))
	for _, g := range t.groupOf {
		if visited[g.id] {
			continue
		}
		visited[g.id] = true
		for l := range g.limits() {
			lastSeenIn[l.id] = g
		}
		for l := range g.limits() {
			if !started[l.id] {
				started[l.id], stricter[l.id] = true, slices.SortedFunc(g.limits(), byName)
			}
			stricter[l.id] = slices.DeleteFunc(stricter[l.id], func(other *limit) bool { return lastSeenIn[other.id] != g || !other.outranks(l) })
		}
	}
	return stricter
}

// outranks reports whether l makes other needless, given that it covers all of
// other's machines. Of two equal limits only one does, so that one is left standing.
func (l *limit) outranks(other *limit) bool {
	switch {
	case l.max != other.max:
		return l.max < other.max
	case l.selected != other.selected:
		return true
	case l.builtIn() != other.builtIn():
		return l.builtIn()
	}
	return byName(l, other) < 0
}

func (l *limit) builtIn() bool { return l.budget == nil || isDefault(l.budget) }

func (t *tree) validateUncovered(members []Member) finding.List {
	var names []string
	for i, g := range t.groupOf {
		if g.parent == nil || g.limit.budget == nil && g.parent.parent == nil {
			names = append(names, members[i].Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return finding.List{ruleUncoveredMachines.At(selectorPath, "no budget selects %s: %s", spelling.Count(len(names), "machine"), listNames(names)).
		WithHint("remove the default budget's selector").WithRelated(selectorPath)}
}
