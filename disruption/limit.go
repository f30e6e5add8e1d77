package disruption

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// limit is a budget, or the leader slot, with its count of machines that are out.
type limit struct {
	// budget is nil for the leader slot.
	budget *MachineDisruptionBudget
	name   string
	// id is the position in a tree's limits.
	id                 int
	max, selected, out int64
}

func (l *limit) full() bool { return l.out >= l.max }

// group is a node of a tree whose path to the root lists limits. Machines under
// the same limits share a group, and so share the work of judging them.
type group struct {
	// parent and limit are nil at the root.
	parent *group
	limit  *limit
	// id is the position in a tree's groups. A parent comes before its children.
	id int
	// newest is the child that was added last.
	newest *group
}

// limits yields all the limits over the group's machines.
func (g *group) limits() iter.Seq[*limit] {
	return func(yield func(*limit) bool) {
		for at := g; at.parent != nil && yield(at.limit); {
			at = at.parent
		}
	}
}

func (g *group) hasRoom() bool {
	for l := range g.limits() {
		if l.full() {
			return false
		}
	}
	return true
}

// tree says which limits apply to which members. Wide limits sit near the root,
// so that one full limit rules out many machines at a stroke.
type tree struct {
	// limits are the budgets in their given order, and then the leader slot.
	limits []*limit
	groups []*group
	// groupOf has the group of each member.
	groupOf []*group
}

// newTree takes budgets whose specs are valid.
func newTree(budgets []*MachineDisruptionBudget, members []Member) *tree {
	root := &group{}
	t := &tree{groups: []*group{root}, groupOf: slices.Repeat([]*group{root}, len(members))}
	selectors := make([][]requirement, len(budgets))
	for i, budget := range budgets {
		selectors[i] = requirements(budget.Spec.Selector)
	}
	index := newLabelIndex(members, selectors)
	selections := make([]selection, 0, len(budgets)+1)
	for i, budget := range budgets {
		t.limits = append(t.limits, &limit{budget: budget, name: nameOf(&budget.ObjectMeta), id: i, max: *budget.Spec.MaxUnavailable})
		selections = append(selections, index.narrow(selectors[i]))
	}
	t.limits = append(t.limits, &limit{id: len(budgets), max: 1})
	selections = append(selections, leadersOf(members))

	widestFirst := slices.Clone(t.limits)
	slices.SortStableFunc(widestFirst, func(a, b *limit) int { return cmp.Compare(selections[b.id].size, selections[a.id].size) })
	for _, l := range widestFirst {
		index.each(selections[l.id], func(member int) { t.put(member, l) })
	}
	return t
}

func leadersOf(members []Member) selection {
	var leaders []int
	for i := range members {
		if members[i].Leader {
			leaders = append(leaders, i)
		}
	}
	return selection{candidates: [][]int{leaders}, size: len(leaders)}
}

// put moves a member down into l. Limits are added one by one, so the group for l
// is the newest child of the member's group, if it exists.
func (t *tree) put(member int, l *limit) {
	parent := t.groupOf[member]
	if parent.newest == nil || parent.newest.limit != l {
		parent.newest = &group{parent: parent, limit: l, id: len(t.groups)}
		t.groups = append(t.groups, parent.newest)
	}
	t.groupOf[member] = parent.newest
	l.selected++
}

// byName orders budgets by name, with the leader slot after them.
func byName(a, b *limit) int {
	return cmp.Or(falseFirst(a.budget == nil, b.budget == nil), strings.Compare(a.name, b.name), cmp.Compare(a.id, b.id))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
