package machinespec

import (
	"reflect"
	"strings"

	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/finding"
)

func cpmsKinds() []Kind {
	kinds := []Kind{
		NewKind(Definition[cpms.ControlPlaneMachineSet]{
			APIVersion: cpms.GroupVersion.String(), Name: "ControlPlaneMachineSet", Rules: cpms.Rules(),
			Reads: []Kind{
				namespaced[cpms.Machine]("machine.openshift.io/v1beta1", "Machine"),
				clusterScoped[cpms.Node]("v1", "Node"),
				clusterScoped[cpms.Infrastructure]("config.openshift.io/v1", "Infrastructure"),
			},
			Validate: func(set *cpms.ControlPlaneMachineSet, cluster *Set) finding.List {
				return cpms.Validate(set, cached(cluster, cpmsRelated))
			},
			ValidateUpdate: cpms.ValidateUpdate,
			extras:         extras{gather: cpmsRelated, schemaRules: cpmsSchema},
		}),
	}
	// A set holds these as raw JSON, so they have schemas of their own.
	for _, spec := range cpms.TypedSpecs() {
		r := &row{goType: reflect.TypeOf(spec).Elem(), extras: extras{schemaRules: providerSpecSchema(spec)}}
		r.gvk.Kind = strings.ToLower(string(spec.Platform())) + "-provider-spec"
		kinds = append(kinds, r.kind())
	}
	return kinds
}

func cpmsRelated(s *Set) cpms.Related {
	related := cpms.Related{Machines: all[cpms.Machine](s), Nodes: all[cpms.Node](s)}
	for _, infrastructure := range all[*cpms.Infrastructure](s) {
		if infrastructure.Name == "cluster" { // OpenShift reads no other.
			related.Infrastructure = infrastructure
		}
	}
	return related
}
