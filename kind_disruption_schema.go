package machinespec

import (
	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/internal/schema"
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

func policySchema(s *schema.Schema, _ schema.Builder) {
	s.At("budgets[].selector").CheckSelector()
	s.At("windows[].days").MinItems = schema.List(1).MinItems
	amount := s.At("budgets[].maxUnavailable")
	amount.Minimum, amount.Pattern = schema.AtLeast(0).Minimum, `^0*(100|[0-9]{1,2})%$`
}

func likenConditionSchema(condition *schema.Schema) {
	condition.At("status").Enum = []any{"True", "False", "Unknown"}
	condition.Require("type", "status", "reason", "lastTransitionTime")
}
