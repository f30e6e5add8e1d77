package disruption

import (
	"maps"
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
)

// ValidateFleet checks budgets and requests against the Machines, which it takes for
// the whole fleet, and checks what a sweep reads of the Machines and the Cluster.
// Each finding names its object. It repeats nothing from [Validate] or
// [ValidateDisruption], and skips a budget whose spec is invalid.
func ValidateFleet(budgets []MachineDisruptionBudget, related Related) finding.List {
	findings := related.Cluster.validate()
	if len(related.Machines) == 0 {
		return findings
	}
	// Of two objects with one name, the later is the one that a cluster would keep.
	machines := make(map[string]*Machine, len(related.Machines))
	for i := range related.Machines {
		machine := &related.Machines[i]
		machines[machine.Name] = machine
		findings = append(findings, machine.validate().In(objectOf(machineKind, &machine.ObjectMeta))...)
	}
	for i := range related.Disruptions {
		request := &related.Disruptions[i]
		findings = append(findings, request.validateTarget(machines).In(objectOf(disruptionKind, &request.ObjectMeta))...)
	}
	state := newSnapshot(Related{Cluster: related.Cluster})
	members := make([]Member, 0, len(machines))
	for _, name := range slices.Sorted(maps.Keys(machines)) {
		members = append(members, Member{Name: name, Labels: machines[name].Labels, Leader: state.leaders.Has(name)})
	}
	return append(findings, validateCoverage(budgets, members)...)
}

func (m *Machine) validatePhase() finding.List {
	phase := m.Status.Phase
	if phase == "" || slices.Contains(knownPhases, phase) {
		return nil
	}
	f := ruleUnknownPhase.At(statusPath.Child("phase"), "phase %q is not one of liken's, so the machine counts as out of service", phase)
	return finding.List{check.Suggest(f, phase, knownPhases)}
}

// mostSuggested is the largest fleet in which a misspelt name is looked for.
const mostSuggested = 200

func (d *Disruption) validateTarget(machines map[string]*Machine) finding.List {
	machine := machines[d.Spec.Machine]
	switch {
	case d.Spec.Machine == "" || d.complete():
	case machine == nil:
		f := ruleUnknownMachine.At(specPath.Child("machine"), "no Machine is named %q, so this request is ignored", d.Spec.Machine)
		if len(machines) <= mostSuggested {
			f = check.Suggest(f, d.Spec.Machine, slices.Sorted(maps.Keys(machines)))
		}
		return finding.List{f}
	case d.Spec.Requester != "" && d.spent(machine):
		return finding.List{ruleSpentRequest.At(specPath.Child("hash"), "hash %q is not the boot ID of machine %q, so this request counts as done", d.Spec.Hash, machine.Name).
			WithFix(finding.Set(machine.BootID()[:shortestHash]), `to reboot it from its current boot, use "VALUE"`)}
	}
	return nil
}
