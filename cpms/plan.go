package cpms

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/spelling"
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
	// Quorum lists the compute zones or the failure domains by name, then the volume zones.
	Quorum []ZoneLoss `json:"quorum"`
	// Findings are about the rollout, and about input that it lacks. [Validate] gives those about the set.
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
// failure domains without the Infrastructure object.
func PlanRollout(set *ControlPlaneMachineSet, related Related, opts Options) (*Plan, error) {
	c, err := observe(set, related, opts)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		State: set.Spec.state(), Strategy: set.Spec.strategy(), Indexes: c.describeIndexes(), Status: c.status(),
		NeedsUpdate: names(where(c.members, (*member).needsUpdate)), Steps: []Step{},
		Findings: slices.Concat(c.missingMachines(related.Machines), c.missingDefaults(), unselected(set, related.Machines)),
	}
	now := c.votersNow()
	if err := c.rollOut(plan); err != nil {
		return nil, err
	}
	if c.missingMachines(related.Machines) != nil { // The missing input is all that stalls the rollout.
		plan.Findings = slices.DeleteFunc(plan.Findings, func(f finding.Finding) bool { return f.Rule == ruleStalled.ID })
	}
	plan.Quorum = zoneLosses(now, c.votersWanted())
	plan.Findings = append(append(finding.List{}, plan.Findings...), weakenedQuorum(plan.Quorum)...)
	return plan, nil
}

// missingMachines keeps a plan from reading as harmless for lack of input.
func (c *cluster) missingMachines(machines []Machine) finding.List {
	const hint = "add the output of oc get -n " + setNamespace + " machines.machine.openshift.io -o yaml"
	switch selected := pick(machines, c.set.selects); {
	case len(selected) == 0:
		return finding.List{ruleNoMachines.At(selectorPath, "the input has no Machine of this set, so the plan cannot say which are replaced").WithHint(hint)}
	case !slices.ContainsFunc(selected, func(m *Machine) bool { return m.Status != MachineStatus{} }):
		return finding.List{ruleNoMachines.At(selectorPath, "no Machine in the input has a status, so the plan cannot give the steps of a rollout").WithHint(hint)}
	}
	return nil
}

func (c *cluster) missingDefaults() finding.List {
	var open []string
	for _, index := range c.indexes() {
		for _, path := range c.target(index).open {
			open = append(open, strings.Join(path, "."))
		}
	}
	if open == nil {
		return nil
	}
	slices.Sort(open)
	return finding.List{ruleNoInfrastructure.At(valuePath,
		"the input lacks the status of the Infrastructure object, so the result leaves out the default for %s",
		spelling.And(slices.Compact(open))).WithHint(infrastructureHint)}
}

// unselected warns of the control-plane Machines that a plan leaves out.
func unselected(set *ControlPlaneMachineSet, machines []Machine) finding.List {
	var findings finding.List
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
		steps, err := c.next()
		if err != nil {
			return err
		}
		if steps == nil {
			plan.Converges = c.hasConverged()
			plan.Findings = append(plan.Findings, c.obstacle()...)
			return nil
		}
		plan.Steps = append(plan.Steps, steps...)
		for i := range steps {
			c.apply(&steps[i])
		}
		if faults := c.remap(); faults != nil {
			plan.Findings = append(plan.Findings, stalled(faults[0].Message, faults[0].Hint)...)
			return nil
		}
		if len(plan.Steps) >= limit {
			plan.Findings = append(plan.Findings, stalled("the operator would go on replacing Machines", "check the failure domains against the provider spec")...)
			return nil
		}
	}
}

func (c *cluster) hasConverged() bool {
	return len(c.slots) == int(c.set.Spec.replicas()) && len(c.nodeless) == 0 &&
		!slices.ContainsFunc(c.slots, func(s slot) bool { return len(s.members) != 1 || !s.members[0].isSettled() })
}

// obstacle says why there is no further step, unless that is as it should be.
func (c *cluster) obstacle() finding.List {
	if len(c.nodeless) > 0 {
		return stalled("the Node of "+check.Some(names(c.nodeless))+" is not in the input, and the operator fails on a Machine whose Node is gone",
			"pass all the cluster's Nodes, or none; if it is gone, delete the Machine")
	}
	gap := c.failingCreation()
	if !c.isActive() {
		if c.set.Spec.state() == Active && !c.hasConverged() {
			return append(gap, stalled("the set is being deleted, and only releases its Machines", "wait until it is gone, and create it again")...)
		}
		return gap
	}
	if f := c.stoppedBy(); f != nil {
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

func (c *cluster) indexGap(wanted int) finding.List {
	mapped := c.indexes()
	free := slices.IndexFunc(mapped, func(index int) bool {
		return !slices.ContainsFunc(c.slots, func(s slot) bool { return s.index == index })
	})
	return finding.List{ruleIndexGap.At(domainsPath,
		"the operator wants a Machine at index %d, but maps failure domains to the indexes %v; the creation fails on every pass", wanted, mapped).
		WithHint("create the Machine for index %d by hand; `machinespec cpms machines` prints it", mapped[free])}
}
