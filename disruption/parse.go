package disruption

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
)

// Parse reads one MachineDisruptionBudget from YAML or JSON, and returns it with the
// findings of decoding and of [Validate]. The budget is nil if nothing could be read.
func Parse(data []byte) (*MachineDisruptionBudget, finding.List) {
	return decode.Parse(data, decode.Options{Kind: GroupVersion.WithKind(budgetKind)}, Validate)
}

// Convert is [Parse] for any value with a budget's JSON form, such as liken's own
// type or an unstructured object.
func Convert(object any) (*MachineDisruptionBudget, finding.List) {
	return decode.Convert(object, Parse)
}

// ParseDisruption reads one Disruption from YAML or JSON, and returns it with the findings
// of decoding and of [ValidateDisruption]. The request is nil if nothing could be read.
func ParseDisruption(data []byte) (*Disruption, finding.List) {
	return decode.Parse(data, decode.Options{Kind: GroupVersion.WithKind(disruptionKind)}, ValidateDisruption)
}

// ConvertDisruption is [ParseDisruption] for any value with a Disruption's JSON form.
func ConvertDisruption(object any) (*Disruption, finding.List) {
	return decode.Convert(object, ParseDisruption)
}
