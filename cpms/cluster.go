package cpms

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/tree"
)

// cluster is a valid set with its Machines, as the operator sees them on one pass.
type cluster struct {
	set    *ControlPlaneMachineSet
	opts   Options
	listed []listedDomain
	// targets holds what a Machine in each place should be. With no domains, there is
	// one target, under the zero place.
	targets map[domainID]*target
	// members are the selected Machines, by name.
	members []*member
	// unmanaged are the control-plane Nodes that no member refers to.
	unmanaged []string

	// mapping and slots follow from members; survey refreshes them.
	mapping map[int]domainID
	slots   []slot
}

// target is what the set wants of a Machine in one domain.
type target struct {
	// domain is as written, or nil if the set has none.
	domain     *Domain
	spec       *providerSpec
	comparable *tree.Node
}

// slot is one index as the controller numbers them, with its Machines by name.
type slot struct {
	index   int
	members []*member
}

// member is one Machine of the set.
type member struct {
	object     finding.Object
	spec       *providerSpec
	place      domainID
	created    time.Time
	hasNode    bool
	ready      bool
	deleting   bool
	failed     bool
	hasError   bool
	otherOwner string

	// index is the name's, if numbered is set, and otherwise follows from the place.
	index    int
	numbered bool
	// changes are the differences from target.
	target  *target
	changes []Change
}

func (m *member) needsUpdate() bool { return len(m.changes) > 0 }
func (m *member) isOutdated() bool  { return m.needsUpdate() || m.deleting }
func (m *member) isPending() bool   { return !m.ready && !m.isOutdated() }
func (m *member) isUpdated() bool   { return m.ready && !m.needsUpdate() }
func (m *member) isReady() bool     { return m.ready }
func (m *member) isSettled() bool   { return m.isUpdated() && !m.deleting }

func where(members []*member, keep func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !keep(m) })
}

func (s slot) has(test func(*member) bool) bool { return slices.ContainsFunc(s.members, test) }

// observe reads a set and its related objects.
func observe(set *ControlPlaneMachineSet, related Related, opts Options) (*cluster, error) {
	opts.Suffix = cmp.Or(opts.Suffix, "xxxxx")
	if err := fields.Format(field.NewPath("Suffix"), opts.Suffix, "machine-suffix").Err(); err != nil {
		return nil, err
	}
	template, findings := validate(set, Related{})
	if findings.HasErrors() {
		return nil, findings.Err()
	}
	domains := set.Spec.Template.Machine.FailureDomains
	if p := platformNamed(domains.platform()); p.byName {
		return nil, append(findings, needsInfrastructure(p, domainsPath.Child(p.list))...).Err()
	}
	c := &cluster{set: set, opts: opts, listed: listDomains(domains.written(), template.domain())}
	c.aim(template)
	if findings = append(findings, c.enrol(related, template)...); findings.HasErrors() {
		return nil, findings.Err()
	}
	if lost := c.survey(); lost != nil {
		f := ruleMachineIndex.At(field.NewPath("metadata", "name"),
			"the name does not end in a number, and no index is mapped to the Machine's failure domain; the operator fails on it")
		f = f.WithHint("list the Machine's failure domain in the set, or replace the Machine by one whose name ends in its index")
		return nil, append(findings, finding.List{f}.In(lost.object)...).Err()
	}
	return c, nil
}

func (c *cluster) aim(template *providerSpec) {
	newTarget := func(domain *Domain) *target {
		spec := template.desired(domain)
		return &target{domain: domain, spec: spec, comparable: spec.comparable()}
	}
	c.targets = map[domainID]*target{}
	for _, domain := range c.listed {
		if c.targets[domain.place] == nil {
			c.targets[domain.place] = newTarget(&domain.written)
		}
	}
	if len(c.listed) == 0 {
		c.targets[domainID{}] = newTarget(nil)
	}
}

// enrol makes members of the selected Machines.
func (c *cluster) enrol(related Related, template *providerSpec) finding.List {
	machines := pick(related.Machines, func(m *Machine) bool { return m.sharesNamespace(c.set) && selects(c.set.Spec.Selector, m.Labels) })
	nodes, findings := indexNodes(related.Nodes)
	findings = append(findings, checkNames(machines)...)
	referred := map[string]bool{}
	for _, m := range machines {
		spec, faults := m.providerSpecFor(template, "the set")
		if findings = append(findings, faults...); spec == nil {
			continue
		}
		index, numbered := indexOf(m.Name)
		referred[m.nodeName()] = true
		c.members = append(c.members, &member{
			object: m.object(), spec: spec, place: spec.domain().identity(), created: m.CreationTimestamp.Time,
			hasNode: m.nodeName() != "", ready: isReady(m, nodes, c.opts.Now), deleting: m.DeletionTimestamp != nil,
			failed: m.Status.Phase == "Failed" || m.Status.ErrorMessage != "", hasError: m.Status.ErrorMessage != "",
			otherOwner: otherOwner(m), index: index, numbered: numbered,
		})
	}
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		if nodes[name].isControlPlane() && !referred[name] {
			c.unmanaged = append(c.unmanaged, name)
		}
	}
	return findings
}

// checkNames reports the Machines, given by name, that have no name or share one.
func checkNames(machines []*Machine) finding.List {
	var findings finding.List
	for i, m := range machines {
		if m.Name == "" {
			findings = append(findings, finding.List{fields.Required(field.NewPath("metadata", "name"))}.In(m.object())...)
		} else if i > 0 && m.Name == machines[i-1].Name {
			findings = append(findings, givenTwice(m.object()))
		}
	}
	return findings
}

func indexNodes(nodes []Node) (map[string]*Node, finding.List) {
	var findings finding.List
	byName := map[string]*Node{}
	for i := range nodes {
		if byName[nodes[i].Name] != nil {
			findings = append(findings, givenTwice(finding.Object{Kind: "Node", Name: nodes[i].Name}))
		}
		byName[nodes[i].Name] = &nodes[i]
	}
	slices.SortFunc(findings, func(a, b finding.Finding) int { return strings.Compare(a.Object.Name, b.Object.Name) })
	return byName, findings
}

func givenTwice(object finding.Object) finding.Finding {
	f := rules.AmbiguousObject.At(field.NewPath("metadata", "name"), "%s is given twice", object).WithHint("remove one")
	f.Object = object
	return f
}

func indexOf(name string) (index int, ok bool) {
	dash := strings.LastIndexByte(name, '-')
	n, err := strconv.ParseInt(name[dash+1:], 10, 32)
	return int(n), dash >= 0 && err == nil
}

// notReadyGrace is how long the operator overlooks a Node that is not ready, so that a
// reboot does not count.
const notReadyGrace = 20 * time.Minute

func isReady(m *Machine, nodes map[string]*Node, now time.Time) bool {
	running := m.Status.Phase == "Running"
	if m.nodeName() == "" || !running && m.Status.Phase != "Deleting" {
		return false
	}
	if len(nodes) == 0 {
		return true
	}
	for _, condition := range valueOr(nodes[m.nodeName()], Node{}).Status.Conditions {
		if condition.Type == "Ready" {
			inGrace := running && !now.IsZero() && now.Sub(condition.LastTransitionTime.Time) < notReadyGrace
			return condition.Status == metav1.ConditionTrue || inGrace
		}
	}
	return false
}

// otherOwner names the Machine's controller, unless that is the set or there is none.
func otherOwner(m *Machine) string {
	owner := metav1.GetControllerOfNoCopy(m)
	if owner == nil || owner.Kind == setKind && owner.Name == setName {
		return ""
	}
	return owner.Kind + " " + owner.Name
}

// survey maps indexes to places and judges each member, as the operator does at the
// start of every pass. It returns a member for which there is no index, or nil.
func (c *cluster) survey() *member {
	c.mapping = nil
	if len(c.listed) > 0 {
		c.mapping = mapIndexes(c.listed, int(c.set.Spec.replicas()), c.occupancy())
	}
	byIndex := map[int][]*member{}
	for _, m := range c.members {
		if m.numbered {
			byIndex[m.index] = nil
		}
	}
	for _, m := range c.members {
		if !m.numbered && !c.adopt(m, byIndex) {
			return m
		}
		byIndex[m.index] = append(byIndex[m.index], m)
		m.judge(c.target(m.index), c.opts.ShowSecrets)
	}
	for index := 0; len(byIndex) < int(c.set.Spec.replicas()); index++ {
		if _, taken := byIndex[index]; !taken {
			byIndex[index] = nil
		}
	}
	c.slots = nil
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		c.slots = append(c.slots, slot{index, byIndex[index]})
	}
	return nil
}

// occupancy lets the newest Machine speak for its index.
func (c *cluster) occupancy() map[int]occupancy {
	occupied := map[int]occupancy{}
	for _, m := range slices.SortedFunc(slices.Values(c.members), byAge) {
		if m.numbered {
			before, seen := occupied[m.index]
			occupied[m.index] = occupancy{place: m.place, vacating: m.deleting && (!seen || before.vacating)}
		}
	}
	return occupied
}

func byAge(a, b *member) int {
	return cmp.Or(a.created.Compare(b.created), byName(a, b))
}

func byName(a, b *member) int { return strings.Compare(a.object.Name, b.object.Name) }

// adopt gives a member without a number an index that is mapped to its place. The
// operator takes any; this takes the lowest that is free, or else the lowest.
func (c *cluster) adopt(m *member, taken map[int][]*member) bool {
	indexes := slices.DeleteFunc(slices.Sorted(maps.Keys(c.mapping)), func(index int) bool { return c.mapping[index] != m.place })
	if len(indexes) == 0 {
		return false
	}
	m.index = indexes[max(0, slices.IndexFunc(indexes, func(index int) bool {
		_, isTaken := taken[index]
		return !isTaken
	}))]
	return true
}

// target returns nil for an index that the set's domains are not mapped to.
func (c *cluster) target(index int) *target { return c.targets[c.mapping[index]] }

// indexes returns those that have a target, in order.
func (c *cluster) indexes() []int {
	if c.mapping != nil {
		return slices.Sorted(maps.Keys(c.mapping))
	}
	indexes := make([]int, len(c.slots))
	for i, s := range c.slots {
		indexes[i] = s.index
	}
	return indexes
}

func (m *member) judge(t *target, showSecrets bool) {
	if m.target == t {
		return
	}
	d := differ{exact: t.spec.platform == &generic, showSecrets: showSecrets}
	d.compare(m.spec.comparable(), t.comparable, false)
	m.target, m.changes = t, d.changes
}
