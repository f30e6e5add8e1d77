package main

import (
	"net/netip"
	"reflect"
	"regexp"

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
	case reflect.TypeFor[runtime.RawExtension]():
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

var sentenceEnd = regexp.MustCompile(`\. +[A-Z]|\.?\n`)

// firstSentence cuts one of apimachinery's descriptions down to the size of a hover.
func firstSentence(text string) string {
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		return text[:end[0]] + "."
	}
	return text
}

// metadata says what fields.Metadata checks in an object of any scope.
func (g *generator) metadata() *jsonschema.Schema {
	s := g.value(reflect.TypeFor[metav1.ObjectMeta]())
	s.Description = "Standard object metadata."
	applyFormat(at(s, "name"), "dns-subdomain", true)
	when(s, lacks("generateName", text()), has("name", text()))
	labelRules(at(s, "labels"))
	require(at(s, "ownerReferences[]"), "apiVersion", "kind", "name", "uid")
	return s
}

func namespaced(document *jsonschema.Schema) {
	namespace := &jsonschema.Schema{}
	applyFormat(namespace, "dns-label", true)
	always(document, where("metadata.namespace", namespace))
}

func labelRules(labels *jsonschema.Schema) {
	labels.PropertyNames = &jsonschema.Schema{}
	applyFormat(labels.PropertyNames, "label-key", false)
	applyFormat(labels.AdditionalProperties, "label-value", false)
}

// selectorRules leaves the syntax of labels alone, as not every kind refuses a fault in it.
func selectorRules(selector *jsonschema.Schema) {
	at(selector, "matchLabels").Description = "Labels that an object must have, each with exactly this value."
	expression := at(selector, "matchExpressions[]")
	require(expression, "key", "operator")
	when(expression, has("operator", matches("^(In|NotIn)$")), has("values", list(1)))
	when(expression, has("operator", matches("^(Exists|DoesNotExist)$")), where("values", refuse(list(1), "This operator takes no values.")))
}
