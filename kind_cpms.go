package machinespec

import (
	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/fields"
)

func cpmsRow() row {
	return row{
		rules: cpms.Rules(),
		kinds: []kind{
			checked(cpms.GroupVersion.WithKind("ControlPlaneMachineSet"), fields.Namespaced, hooks[cpms.ControlPlaneMachineSet]{
				validate: func(set *cpms.ControlPlaneMachineSet, cluster *Set) finding.List {
					return cpms.Validate(set, cpms.Related{Machines: all[cpms.Machine](cluster)})
				},
				update: cpms.ValidateUpdate,
			}),
			// A set holds this as raw JSON, so it has a schema of its own.
			kindless("openstack-provider-spec", decode.Options{}, hooks[cpms.OpenStackProviderSpec]{}),
			read[cpms.Machine]("machine.openshift.io/v1beta1", "Machine", fields.Namespaced),
			read[cpms.Node]("v1", "Node", fields.ClusterScoped),
		},
	}
}
