package machinespec

import (
	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/finding"
)

func disruptionKinds() []Kind {
	liken := disruption.GroupVersion.String()
	request := NewKind(Definition[disruption.Disruption]{
		APIVersion: liken, Name: "Disruption", ClusterScoped: true,
		Validate: func(request *disruption.Disruption, _ *Set) finding.List {
			return disruption.ValidateDisruption(request)
		},
		ValidateUpdate: disruption.ValidateDisruptionUpdate,
		extras:         extras{schemaRules: disruptionSchema, normalize: defaulted(disruption.DefaultDisruption)},
	})
	budget := NewKind(Definition[disruption.MachineDisruptionBudget]{
		APIVersion: liken, Name: "MachineDisruptionBudget", ShortName: "mdb", ClusterScoped: true, Rules: disruption.Rules(),
		Reads: []Kind{
			request, clusterScoped[disruption.Machine](liken, "Machine"), clusterScoped[disruption.Cluster](liken, "Cluster"),
			clusterScoped[disruption.Node]("v1", "Node"),
			readByPlanners(namespaced[disruption.Pod]("v1", "Pod")),
			readByPlanners(namespaced[disruption.PodDisruptionBudget]("policy/v1", "PodDisruptionBudget")),
		},
		Validate: func(budget *disruption.MachineDisruptionBudget, _ *Set) finding.List {
			return disruption.Validate(budget)
		},
		extras: extras{
			together: checkFleet, gather: disruptionRelated, schemaRules: budgetSchema, normalize: defaulted(normalizeBudget),
			planAll: func(before, after *Set) finding.Impact {
				type budget = disruption.MachineDisruptionBudget
				return disruption.PlanChange(all[budget](before), all[budget](after), cached(before, disruptionRelated), cached(after, disruptionRelated))
			},
		},
	})
	return []Kind{budget, parsedKind("disruption-policy", nil, disruption.ParsePolicy, policySchema)}
}

// normalizeBudget knows that an empty selector is none.
func normalizeBudget(budget *disruption.MachineDisruptionBudget) {
	disruption.Default(budget)
	if selector := budget.Spec.Selector; selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		budget.Spec.Selector = nil
	}
}

// disruptionRelated has no Cluster if there are several, as there is no telling which the machines belong to.
func disruptionRelated(s *Set) disruption.Related {
	related := disruption.Related{
		Machines: all[disruption.Machine](s), Disruptions: all[disruption.Disruption](s),
		Nodes: all[disruption.Node](s), Pods: all[disruption.Pod](s), PodBudgets: all[disruption.PodDisruptionBudget](s),
	}
	if clusters := all[disruption.Cluster](s); len(clusters) == 1 {
		related.Cluster = &clusters[0]
	}
	return related
}

func checkFleet(s *Set) finding.List {
	var findings finding.List
	related := cached(s, disruptionRelated)
	if clusters := all[disruption.Cluster](s); related.Cluster == nil {
		for i := range clusters {
			findings = append(findings, disruption.ValidateFleet(nil, disruption.Related{Cluster: &clusters[i]})...)
		}
	}
	return append(findings, disruption.ValidateFleet(all[disruption.MachineDisruptionBudget](s), related)...)
}
