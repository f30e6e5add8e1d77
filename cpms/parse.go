package cpms

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
)

// Parse reads one YAML or JSON document and validates it. The set is nil if nothing
// could be read, and lacks the values that had the wrong type.
func Parse(data []byte) (*ControlPlaneMachineSet, finding.List) {
	return decode.Parse(data, decode.Options{Kind: GroupVersion.WithKind(setKind)}, func(set *ControlPlaneMachineSet) finding.List {
		return Validate(set, Related{})
	})
}

// Convert is [Parse] for any object with the same JSON, such as OpenShift's own type
// or an unstructured one.
func Convert(object any) (*ControlPlaneMachineSet, finding.List) {
	return decode.Convert(object, Parse)
}

// ParseProviderSpec reads an OpenStack provider spec from YAML or JSON as the operator
// does, and validates it. The spec is nil if nothing could be read.
func ParseProviderSpec(data []byte) (*OpenStackProviderSpec, finding.List) {
	spec, findings := decode.Parse(data, openStackReading, ValidateProviderSpec)
	if spec != nil && spec.Kind != "" && spec.Kind != openStackKind {
		return nil, wrongProviderKind(spec)
	}
	return spec, findings
}

// ConvertProviderSpec is [ParseProviderSpec] for any object with the same JSON, such
// as a [ProviderSpec]'s Value.
func ConvertProviderSpec(object any) (*OpenStackProviderSpec, finding.List) {
	return decode.Convert(object, ParseProviderSpec)
}
