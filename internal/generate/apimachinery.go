package main

import (
	"net/netip"
	"reflect"

	"github.com/invopop/jsonschema"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/machinespec/machinespec/internal/shape"
)

// opaqueSchema describes the types that read their own JSON, whose Go fields say
// nothing of it. It returns nil for the rest.
func opaqueSchema(t reflect.Type) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[metav1.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[metav1.Duration](), reflect.TypeFor[netip.Addr](), reflect.TypeFor[netip.Prefix]():
		return &jsonschema.Schema{Type: "string"}
	case reflect.TypeFor[resource.Quantity]():
		return &jsonschema.Schema{Extras: map[string]any{"type": []string{"string", "number"}}}
	case reflect.TypeFor[intstr.IntOrString]():
		return &jsonschema.Schema{Extras: map[string]any{"type": []string{"string", "integer"}}}
	case reflect.TypeFor[runtime.RawExtension](), reflect.TypeFor[metav1.FieldsV1]():
		return &jsonschema.Schema{Type: "object"}
	case reflect.TypeFor[metav1.LabelSelectorOperator]():
		return &jsonschema.Schema{Type: "string", Enum: []any{"In", "NotIn", "Exists", "DoesNotExist"}}
	}
	if shape.Opaque(t) {
		return &jsonschema.Schema{}
	}
	return nil
}

// upstreamDocs returns the descriptions that an apimachinery type carries, by JSON name.
func upstreamDocs(t reflect.Type) map[string]string {
	documented, ok := reflect.TypeAssert[interface{ SwaggerDoc() map[string]string }](reflect.Zero(t))
	if !ok || t.PkgPath() != reflect.TypeFor[metav1.ObjectMeta]().PkgPath() {
		return nil
	}
	return documented.SwaggerDoc()
}

// describeMetadata adds the formats that fields.Metadata checks.
func describeMetadata(s *jsonschema.Schema) {
	s.Description = "Standard object metadata."
	applyFormat(s.Properties.Value("name"), "dns-subdomain", true)
	labels := s.Properties.Value("labels")
	labels.PropertyNames = &jsonschema.Schema{}
	applyFormat(labels.PropertyNames, "label-key", false)
	applyFormat(labels.AdditionalProperties, "label-value", false)
}
