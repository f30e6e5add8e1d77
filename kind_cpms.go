package machinespec

import (
	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/finding"
)

func cpmsKinds() []Kind {
	return []Kind{
		NewKind(Definition[cpms.ControlPlaneMachineSet]{
			APIVersion: cpms.GroupVersion.String(), Name: "ControlPlaneMachineSet", Rules: cpms.Rules(),
			Reads: []Kind{namespaced[cpms.Machine]("machine.openshift.io/v1beta1", "Machine"), clusterScoped[cpms.Node]("v1", "Node")},
			Validate: func(set *cpms.ControlPlaneMachineSet, cluster *Set) finding.List {
				return cpms.Validate(set, cached(cluster, cpmsRelated))
			},
			ValidateUpdate: cpms.ValidateUpdate,
			extras:         extras{gather: cpmsRelated, schemaRules: cpmsSchema},
		}),
		// A set holds this as raw JSON, so it has a schema of its own.
		NewKind(Definition[cpms.OpenStackProviderSpec]{Name: "openstack-provider-spec", extras: extras{schemaRules: openStackSchema}}),
	}
}

func cpmsRelated(s *Set) cpms.Related {
	return cpms.Related{Machines: all[cpms.Machine](s), Nodes: all[cpms.Node](s)}
}
