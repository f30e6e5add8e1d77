package kmetal

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
)

// Parse reads one KMetal from YAML or JSON. The findings are those of decoding and of
// [Validate] with nothing related. The object is nil if nothing could be read.
func Parse(data []byte) (*KMetal, finding.List) {
	return decode.Parse(data, decode.Options{Kind: GroupVersion.WithKind("KMetal")}, func(platform *KMetal) finding.List {
		return Validate(platform, Related{})
	})
}

// Convert is [Parse] for any value with the JSON of a KMetal, such as an unstructured object.
func Convert(object any) (*KMetal, finding.List) {
	return decode.Convert(object, Parse)
}

// ParseValues is [Parse] for a values file of the operator's chart. An unknown key is
// a warning, except inside kmetal.spec. An empty file sets nothing, and is valid.
//
// To Helm, null removes a default. Such a null is read as the explicit value with the
// same effect: false for a switch, an empty list for tolerations, and for nodeSelector
// a nil entry for the default label.
func ParseValues(data []byte) (*Values, finding.List) {
	if len(source.First("", data, 1)) == 0 {
		return new(Values), nil
	}
	return decode.Parse(data, decode.Options{Lenient: true, MayBeNull: true}, func(values *Values) finding.List {
		return ValidateValues(values, Related{})
	})
}
