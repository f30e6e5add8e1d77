package main

import (
	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec/disruption"
)

func budgetRules(s *jsonschema.Schema) {
	selectorRules(at(s, "spec.selector"))
	likenConditionRules(at(s, "status.conditions[]"))
}

func disruptionRules(s *jsonschema.Schema) {
	likenConditionRules(at(s, "status.conditions[]"))
	when(at(s, "spec"), has("kind", is(disruption.Restart)),
		where("requester", refuse(not(is("liken.sh/machine-operator")), "Only liken.sh/machine-operator can ask for a Restart.")),
		where("hold", refuse(is(true), "Only a Reboot takes hold.")),
		where("keepBootNext", refuse(is(true), "Only a Reboot takes keepBootNext.")))
}

func likenConditionRules(condition *jsonschema.Schema) {
	at(condition, "status").Enum = []any{"True", "False", "Unknown"}
	require(condition, "type", "status", "reason", "lastTransitionTime")
}
