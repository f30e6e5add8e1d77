package machinespec

import (
	"github.com/machinespec/machinespec/internal/schema"

	"github.com/machinespec/machinespec/disruption"
)

func budgetSchema(s *schema.Schema, _ schema.Builder) {
	s.At("spec.selector").CheckSelector()
	likenConditionSchema(s.At("status.conditions[]"))
}

func disruptionSchema(s *schema.Schema, _ schema.Builder) {
	likenConditionSchema(s.At("status.conditions[]"))
	s.At("spec").When(schema.Has("kind", schema.Is(disruption.Restart)),
		schema.Where("requester", schema.Refuse(schema.Not(schema.Is("liken.sh/machine-operator")), "Only liken.sh/machine-operator can ask for a Restart.")),
		schema.Where("hold", schema.Refuse(schema.Is(true), "Only a Reboot takes hold.")),
		schema.Where("keepBootNext", schema.Refuse(schema.Is(true), "Only a Reboot takes keepBootNext.")))
}

func likenConditionSchema(condition *schema.Schema) {
	condition.At("status").Enum = []any{"True", "False", "Unknown"}
	condition.Require("type", "status", "reason", "lastTransitionTime")
}
