package disruption

import (
	"fmt"
	"slices"

	"github.com/machinespec/machinespec/finding"
)

// NewFleet describes a cluster's objects as a [Fleet], with one member for each liken Machine,
// in their order. Where there is no Machine, the Nodes are the members. The fleet shares
// its lists and label maps with the arguments.
//
// The error is a [*finding.InvalidError] if a related object is invalid or given
// twice. The budgets and the policy are checked by the planners.
func NewFleet(budgets []MachineDisruptionBudget, related Related) (Fleet, error) {
	if err := related.validate().Err(); err != nil {
		return Fleet{}, err
	}
	return related.fleet(budgets), nil
}

func (r Related) fleet(budgets []MachineDisruptionBudget) Fleet {
	fleet := Fleet{Budgets: budgets, Policy: r.Policy, Pods: r.Pods, PodBudgets: r.PodBudgets}
	if len(r.Machines) > 0 {
		fleet.Members, fleet.Notes = r.likenMembers(), r.likenNotes()
		return fleet
	}
	fleet.Members = make([]Member, len(r.Nodes))
	for i := range r.Nodes {
		fleet.Members[i] = r.Nodes[i].member()
	}
	if len(r.Nodes) > 0 && len(r.Pods)+len(r.PodBudgets) == 0 {
		fleet.Notes = append(fleet.Notes, "The input holds no Pod and no PodDisruptionBudget, so drains are not checked.")
	}
	if len(r.Nodes) > 0 && len(r.Disruptions) > 0 {
		fleet.Notes = append(fleet.Notes, "The input holds no Machine, so its Disruptions are ignored.")
	}
	return fleet
}

// likenMembers takes the versions that a Machine runs from the Node of its name.
func (r Related) likenMembers() []Member {
	versions := make(map[string]NodeInfo, len(r.Nodes))
	for i := range r.Nodes {
		versions[r.Nodes[i].Name] = r.Nodes[i].Status.NodeInfo
	}
	objects, members := newSnapshot(r), make([]Member, len(r.Machines))
	for i := range members {
		m := &members[i]
		*m, _ = objects.describe(&r.Machines[i])
		m.Kernel, m.Kubelet = versions[m.Name].KernelVersion, versions[m.Name].KubeletVersion
	}
	return members
}

func (r Related) likenNotes() []string {
	if r.Cluster == nil {
		return []string{"The input holds no Cluster, so no machine counts as a leader."}
	}
	// liken's own order changes until the first leader has booted into the Cluster's version.
	wanted, leaders := r.Cluster.Spec.Version, newSnapshot(Related{Cluster: r.Cluster}).leaders
	var running []string
	for i := range r.Machines {
		if machine := &r.Machines[i]; leaders.Has(machine.Name) && machine.Status.Version.Liken != "" {
			running = append(running, machine.Status.Version.Liken)
		}
	}
	if wanted == "" || running == nil || slices.Contains(running, wanted) {
		return nil
	}
	return []string{fmt.Sprintf("No leader runs the Cluster's version %s yet, so liken may take a leader first, and alone.", wanted)}
}

// validate checks what a planner relies on.
func (r Related) validate() finding.List {
	findings := r.Cluster.validate()
	names := make(uniqueNames, len(r.Machines)+len(r.Disruptions)+len(r.Nodes))
	for i := range r.Machines {
		machine := &r.Machines[i]
		object := objectOf(machineKind, &machine.ObjectMeta)
		findings = append(findings, slices.Concat(names.check(object, &machine.ObjectMeta), machine.validate().In(object))...)
	}
	for i := range r.Disruptions {
		request := &r.Disruptions[i]
		object := objectOf(disruptionKind, &request.ObjectMeta)
		findings = append(findings, slices.Concat(names.check(object, &request.ObjectMeta), request.Spec.validate().In(object))...)
	}
	for i := range r.Nodes {
		findings = append(findings, names.check(objectOf("Node", &r.Nodes[i].ObjectMeta), &r.Nodes[i].ObjectMeta)...)
	}
	return findings
}
