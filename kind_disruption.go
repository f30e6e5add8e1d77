package machinespec

import (
	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/fields"
)

func disruptionRow() row {
	liken := disruption.GroupVersion
	return row{
		rules: disruption.Rules(),
		kinds: []kind{
			checked(liken.WithKind("MachineDisruptionBudget"), fields.ClusterScoped, hooks[disruption.MachineDisruptionBudget]{
				validate: func(budget *disruption.MachineDisruptionBudget, _ *Set) finding.List {
					return disruption.Validate(budget)
				},
			}),
			checked(liken.WithKind("Disruption"), fields.ClusterScoped, hooks[disruption.Disruption]{
				validate: func(request *disruption.Disruption, _ *Set) finding.List {
					return disruption.ValidateDisruption(request)
				},
				update: disruption.ValidateDisruptionUpdate,
			}),
			read[disruption.Machine](liken.String(), "Machine", fields.ClusterScoped),
			read[disruption.Cluster](liken.String(), "Cluster", fields.ClusterScoped),
		},
		together: checkFleet,
	}
}

func checkFleet(s *Set) finding.List {
	var findings finding.List
	related := disruption.Related{Machines: all[disruption.Machine](s), Disruptions: all[disruption.Disruption](s)}
	if clusters := all[disruption.Cluster](s); len(clusters) == 1 {
		related.Cluster = &clusters[0]
	} else {
		// There is no telling which of them the machines belong to.
		for i := range clusters {
			findings = append(findings, disruption.ValidateFleet(nil, disruption.Related{Cluster: &clusters[i]})...)
		}
	}
	return append(findings, disruption.ValidateFleet(all[disruption.MachineDisruptionBudget](s), related)...)
}
