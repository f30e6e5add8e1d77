package cpms

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
)

// Options hold what the planners cannot know by themselves. The zero value works.
//
// +kubebuilder:object:generate=false
type Options struct {
	// Suffix is the random part of the names of new Machines: five lower-case letters
	// or digits. "" stands for xxxxx. If a name is taken, its suffix ends in a counter.
	Suffix string
	// Now lets a Node that has not been ready for under 20 minutes count as ready, as
	// the operator does. If it is zero, no such Node does. It also dates the conditions
	// that change.
	Now time.Time
	// ShowSecrets keeps user data, tokens and passwords in a [Change].
	ShowSecrets bool
}

// Plan is what the operator would make of a set and its Machines. No list is nil.
//
// +kubebuilder:object:generate=false
type Plan struct {
	// State and Strategy are the set's, with defaults filled in.
	State    State        `json:"state"`
	Strategy StrategyType `json:"strategy"`
	// Indexes are in ascending order.
	Indexes []Index `json:"indexes"`
	// NeedsUpdate names, in order, the Machines that differ from the set, whatever its
	// state and strategy.
	NeedsUpdate []string `json:"needsUpdate"`
	// Steps lead to convergence if every new Machine becomes ready. An Inactive set
	// has none.
	Steps []Step `json:"steps"`
	// Converges says that after the steps each index has one ready, updated Machine.
	Converges bool `json:"converges"`
	// Status is what the operator would report before the first step.
	Status Status `json:"status"`
	// Quorum lists the compute zones by name, then the volume zones.
	Quorum []ZoneLoss `json:"quorum"`
	// Findings are warnings about the rollout. [Validate] gives those about the set.
	Findings finding.List `json:"findings"`
}

// Index is one place in the control plane.
//
// +kubebuilder:object:generate=false
type Index struct {
	Index int `json:"index"`
	// FailureDomain is as the set writes it, or nil if the set has none.
	FailureDomain *Domain `json:"failureDomain"`
	// Machines are those at the index now, by name.
	Machines []MachineState `json:"machines"`
}

// MachineState is the operator's verdict on one Machine.
//
// +kubebuilder:object:generate=false
type MachineState struct {
	Name     string `json:"name"`
	Ready    bool   `json:"ready"`
	Deleting bool   `json:"deleting"`
	// Changes are empty unless the Machine needs an update.
	Changes []Change `json:"changes"`
}

// PlanRollout works out which Machines the operator would replace, why, and in what
// order. The error is a [*finding.InvalidError] for an invalid set, for Machines that
// the operator would fail on or that number more than 100, and for vSphere and Nutanix
// failure domains.
func PlanRollout(set *ControlPlaneMachineSet, related Related, opts Options) (*Plan, error) {
	c, err := observe(set, related, opts)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		State: set.Spec.state(), Strategy: set.Spec.strategy(), Indexes: c.describeIndexes(), Status: c.status(),
		NeedsUpdate: []string{}, Steps: []Step{}, Findings: unselected(set, related.Machines),
	}
	for _, m := range where(c.members, (*member).needsUpdate) {
		plan.NeedsUpdate = append(plan.NeedsUpdate, m.object.Name)
	}
	now := c.votersNow()
	if err := c.rollOut(plan); err != nil {
		return nil, err
	}
	plan.Quorum = zoneLosses(now, c.votersWanted())
	plan.Findings = append(plan.Findings, weakenedQuorum(plan.Quorum)...)
	return plan, nil
}

// unselected warns of the control-plane Machines that a plan leaves out. It is never nil.
func unselected(set *ControlPlaneMachineSet, machines []Machine) finding.List {
	findings := finding.List{}
	for _, m := range pick(machines, func(m *Machine) bool { return m.isControlPlane() && !set.selects(m) }) {
		f := ruleMachineNotSelected.At(selectorPath, "the selector does not match the control-plane Machine %s, so the operator ignores it", m.Name).
			WithHint("compare the Machine's labels with the selector")
		if !m.sharesNamespace(set) {
			f = ruleMachineNotSelected.At(field.NewPath("metadata", "namespace"),
				"the control-plane Machine %s is in namespace %q, so the operator ignores it", m.Name, m.Namespace).
				WithHint("give only the Machines of the set's cluster")
		}
		findings = append(findings, f)
	}
	return findings
}

func (c *cluster) describeIndexes() []Index {
	var indexes []Index
	for _, number := range c.indexes() {
		index := Index{Index: number, FailureDomain: c.target(number).domain, Machines: []MachineState{}}
		for _, m := range where(c.members, func(m *member) bool { return m.index == number }) {
			index.Machines = append(index.Machines, MachineState{
				Name: m.object.Name, Ready: m.ready, Deleting: m.deleting, Changes: append([]Change{}, m.changes...),
			})
		}
		indexes = append(indexes, index)
	}
	return indexes
}

// rollOut plays the operator's passes, which map the indexes anew each time, until
// nothing more happens.
func (c *cluster) rollOut(plan *Plan) error {
	// A replacement takes four steps. Far more than that for each Machine is a loop.
	limit := 16 * (len(c.members) + len(c.slots))
	for {
		step, err := c.next()
		if err != nil {
			return err
		}
		if step == nil {
			plan.Converges = c.hasConverged()
			plan.Findings = append(plan.Findings, c.obstacle()...)
			return nil
		}
		plan.Steps = append(plan.Steps, *step)
		c.apply(step)
		if lost := c.remap(); lost != nil {
			plan.Findings = append(plan.Findings, stalled(lost.object.Name+" would have no index, as its name ends in no number", "replace it by hand")...)
			return nil
		}
		if len(plan.Steps) == limit {
			plan.Findings = append(plan.Findings, stalled("the operator would go on replacing Machines", "check the failure domains against the provider spec")...)
			return nil
		}
	}
}

func (c *cluster) hasConverged() bool {
	return len(c.slots) == int(c.set.Spec.replicas()) &&
		!slices.ContainsFunc(c.slots, func(s slot) bool { return len(s.members) != 1 || !s.members[0].isSettled() })
}

// obstacle says why there is no further step, unless that is as it should be.
func (c *cluster) obstacle() finding.List {
	gap := c.indexGap()
	if !c.isActive() {
		if c.set.Spec.state() == Active && !c.hasConverged() {
			return append(gap, stalled("the set is being deleted, and only releases its Machines", "wait until it is gone, and create it again")...)
		}
		return gap
	}
	if f := c.degraded(); f != nil {
		return append(gap, stalled("the set is Degraded: "+f.message, f.hint)...)
	}
	if gap != nil || c.hasConverged() {
		return gap
	}
	if m := c.first((*member).isPending); m != nil {
		return stalled(m.object.Name+" has failed, and the operator waits for it", "put right what its status says, then delete it")
	}
	return stalled("an index has two outdated Machines, which leaves no room for a new one", "delete one of them")
}

func stalled(cause, hint string) finding.List {
	return finding.List{ruleStalled.At(specPath, "the rollout cannot finish: %s", cause).WithHint("%s", hint)}
}

func (c *cluster) indexGap() finding.List {
	for _, s := range c.slots {
		if c.target(s.index) != nil {
			continue
		}
		mapped := c.indexes()
		free := slices.IndexFunc(mapped, func(index int) bool {
			return !slices.ContainsFunc(c.slots, func(s slot) bool { return s.index == index })
		})
		return finding.List{ruleIndexGap.At(domainsPath,
			"the operator wants a Machine at index %d, but maps failure domains to the indexes %v; the creation fails on every pass", s.index, mapped).
			WithHint("create the Machine for index %d by hand; `machinespec cpms machines` prints it", mapped[free])}
	}
	return nil
}
