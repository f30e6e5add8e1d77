package kmetal

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/kmetalchart"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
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
	values := new(Values)
	if len(stream.First(data, 1, tree.Limits{}.OrDefault().Bytes)) == 0 {
		return values, nil
	}
	doc := decode.Single(data)
	if doc.Root == nil {
		return nil, decode.Bytes(data, values, decode.Options{}).Findings // It says on which line reading failed.
	}
	result := kmetalchart.Decode(doc.Root, values)
	result.Findings = append(doc.Findings, result.Findings...)
	if result.Unreadable {
		return nil, result.Findings
	}
	return values, result.With(ValidateValues(values, Related{}))
}
