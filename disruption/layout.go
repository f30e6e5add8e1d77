package disruption

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// layout says which limits apply to which members of a fleet.
type layout struct {
	fleet Fleet
	// limits are sorted by name, once a state has numbered them.
	limits  []*limit
	groups  []*group
	domains []*domain
	// groupOf has the group of each of the fleet's members.
	groupOf []*group
	// standIn is nil unless [DefaultBudget] stands in.
	standIn *limit
}

// newLayout takes a fleet whose budgets and policy are valid. It leaves out pod budgets.
func newLayout(fleet Fleet) *layout {
	l, policy := &layout{fleet: fleet}, fleet.Policy.orEmpty()
	var selectors [][]requirement
	for i := range fleet.Budgets {
		selectors = append(selectors, requirements(fleet.Budgets[i].Spec.Selector))
	}
	splitKeys := []string{policy.OneAtATime}
	for _, budget := range policy.Budgets {
		selectors, splitKeys = append(selectors, requirements(budget.Selector)), append(splitKeys, budget.Per)
	}
	l.groupMembers(newLabelCodes(selectors, splitKeys))

	labels := make([]map[string]string, len(l.groups))
	for i, g := range l.groups {
		labels[i] = g.labels
	}
	index := newLabelIndex(labels, selectors)
	for i := range fleet.Budgets {
		budget := &fleet.Budgets[i]
		l.add(&limit{
			kind: likenBudget, name: nameOf(&budget.ObjectMeta), source: i, max: *budget.Spec.MaxUnavailable, groups: index.matching(selectors[i]),
		})
	}
	for i := range policy.Budgets {
		l.addPolicyBudget(i, index.matching(selectors[len(fleet.Budgets)+i]))
	}
	l.addStandIn()
	l.add(&limit{kind: leaderSlot, max: 1, groups: l.groupsWhere(func(g *group) bool { return g.leader })})
	l.addDomains(policy.OneAtATime)

	for _, lim := range slices.SortedStableFunc(slices.Values(l.limits), func(a, b *limit) int { return cmp.Compare(b.selected, a.selected) }) {
		for _, id := range lim.groups {
			l.groups[id].shares = append(l.groups[id].shares, share{lim, 1})
		}
	}
	return l
}

func (l *layout) add(lim *limit) *limit {
	for _, id := range lim.groups {
		lim.selected += l.groups[id].size
	}
	lim.id, l.limits = len(l.limits), append(l.limits, lim)
	return lim
}

func (l *layout) groupsWhere(test func(*group) bool) (ids []int) {
	for _, g := range l.groups {
		if test(g) {
			ids = append(ids, g.id)
		}
	}
	return ids
}

func (l *layout) addPolicyBudget(source int, selected []int) {
	budget := &l.fleet.Policy.Budgets[source]
	byName := map[string][]int{budget.Name: selected}
	if budget.Per != "" && len(selected) > 0 {
		clear(byName)
		for _, id := range selected {
			name := budget.Name + "/" + l.groups[id].valueOf(budget.Per)
			byName[name] = append(byName[name], id)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		lim := l.add(&limit{kind: policyBudget, name: name, source: source, groups: byName[name]})
		lim.max = budget.allowance(lim.selected)
	}
}

// valueOf writes a missing label in a way that no label's value can be.
func (g *group) valueOf(key string) string {
	if value, found := g.labels[key]; found {
		return value
	}
	return "(none)"
}

// addStandIn covers the whole fleet if no budget is named default. With a policy, it
// covers the machines that no budget selects.
func (l *layout) addStandIn() {
	covered := make([]bool, len(l.groups))
	for _, lim := range l.limits {
		if l.fleet.Policy == nil && lim.name == DefaultBudgetName {
			return
		}
		for _, id := range lim.groups {
			covered[id] = l.fleet.Policy != nil
		}
	}
	if rest := l.groupsWhere(func(g *group) bool { return !covered[g.id] }); len(rest) > 0 || l.fleet.Policy == nil {
		l.standIn = l.add(&limit{kind: standIn, name: DefaultBudgetName, max: 1, groups: rest})
	}
}

func (l *layout) addDomains(key string) {
	byValue := map[string]*domain{}
	for _, g := range l.groups {
		if key == "" {
			g.domain = entry(byValue, "")
		} else {
			g.domain = entry(byValue, g.valueOf(key))
		}
	}
	for id, value := range slices.Sorted(maps.Keys(byValue)) {
		byValue[value].id = id
		l.domains = append(l.domains, byValue[value])
	}
}

// groupMembers reads each member's labels once, however many budgets there are.
func (l *layout) groupMembers(codes labelCodes) {
	l.groupOf = make([]*group, len(l.fleet.Members))
	bySignature := map[string]*group{}
	var signature []byte
	for i := range l.fleet.Members {
		m := &l.fleet.Members[i]
		signature = codes.appendSignature(signature[:0], m)
		g := bySignature[string(signature)]
		if g == nil {
			g = &group{id: len(l.groups), labels: m.Labels, leader: m.Leader}
			g.drained = g
			bySignature[string(signature)], l.groups = g, append(l.groups, g)
		}
		l.groupOf[i] = g
		g.size++
	}
}

// labelCodes numbers the labels that budgets read. All the values of a key that no budget
// tells apart have one number.
type labelCodes map[string]*keyCodes

type keyCodes struct {
	key uint64
	// values count from 1. With split, every value gets one, and not only those that a selector names.
	values map[string]uint64
	split  bool
}

func newLabelCodes(selectors [][]requirement, splitKeys []string) labelCodes {
	codes := labelCodes{}
	codesOf := func(key string) *keyCodes {
		if codes[key] == nil {
			codes[key] = &keyCodes{key: uint64(len(codes)+1) << 32, values: map[string]uint64{}}
		}
		return codes[key]
	}
	for _, key := range splitKeys {
		codesOf(key).split = true
	}
	for _, term := range slices.Concat(selectors...) {
		c := codesOf(term.key)
		for _, value := range term.values {
			c.add(value)
		}
	}
	return codes
}

func (c *keyCodes) add(value string) uint64 {
	code, found := c.values[value]
	if !found {
		code = uint64(len(c.values) + 1)
		c.values[value] = code
	}
	return code
}

// appendSignature appends bytes that are the same for the members of one group.
func (codes labelCodes) appendSignature(signature []byte, m *Member) []byte {
	numbers := make([]uint64, 0, 16)
	if m.Leader {
		numbers = append(numbers, 0)
	}
	for key, value := range m.Labels {
		switch c := codes[key]; {
		case c == nil:
		case c.split:
			numbers = append(numbers, c.key|c.add(value))
		default:
			numbers = append(numbers, c.key|c.values[value])
		}
	}
	slices.Sort(numbers)
	for _, number := range numbers {
		signature = binary.LittleEndian.AppendUint64(signature, number)
	}
	return signature
}
