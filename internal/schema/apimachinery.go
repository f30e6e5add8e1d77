package schema

import (
	"net/netip"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/machinespec/machinespec/internal/decode"
)

// wellKnown describes the types whose Go form says too little of their JSON. It returns nil for the rest.
func wellKnown(t *decode.Type) *Schema {
	switch t.Go {
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[time.Time]():
		return &Schema{Type: Types{"string"}, Format: "date-time"}
	case reflect.TypeFor[metav1.Duration](), reflect.TypeFor[netip.Addr](), reflect.TypeFor[netip.Prefix]():
		return OfType("string")
	case reflect.TypeFor[resource.Quantity]():
		return OfType("string", "number")
	case reflect.TypeFor[intstr.IntOrString]():
		return OfType("string", "integer")
	case reflect.TypeFor[runtime.RawExtension]():
		return Object()
	case reflect.TypeFor[metav1.LabelSelectorOperator]():
		return &Schema{Type: Types{"string"}, Enum: []any{"In", "NotIn", "Exists", "DoesNotExist"}}
	}
	return nil
}

var sentenceEnd = lazyPattern(`\. +[A-Z]|\.?\n`)

// upstreamDoc returns the first sentence of what an apimachinery type says of a field.
func upstreamDoc(t reflect.Type, name string) string {
	documented, ok := reflect.TypeAssert[interface{ SwaggerDoc() map[string]string }](reflect.Zero(t))
	if !ok || t.PkgPath() != reflect.TypeFor[metav1.ObjectMeta]().PkgPath() {
		return ""
	}
	text := documented.SwaggerDoc()[name]
	if end := sentenceEnd().FindStringIndex(text); end != nil {
		return text[:end[0]] + "."
	}
	return text
}

// metadata says what package meta checks in an object of any scope.
func (b Builder) metadata() *Schema {
	s := b.Of(reflect.TypeFor[metav1.ObjectMeta]())
	s.Description = "Standard object metadata."
	s.At("name").SetFormat("dns-subdomain", true)
	s.When(Lacks("generateName", Text()), Has("name", Text()))
	s.At("labels").CheckLabels()
	s.At("ownerReferences[]").Require("apiVersion", "kind", "name", "uid")
	return s
}

// CheckLabels asks for the syntax of labels in a map of strings.
func (s *Schema) CheckLabels() {
	s.PropertyNames = &Schema{}
	s.PropertyNames.SetFormat("label-key", false)
	s.AdditionalProperties.SetFormat("label-value", false)
}

// CheckSelector adds the rules of a label selector, but for the syntax of labels, which not every kind refuses.
func (s *Schema) CheckSelector() {
	s.At("matchLabels").Description = "Labels that an object must have, each with exactly this value."
	expression := s.At("matchExpressions[]")
	expression.Require("key", "operator")
	expression.When(Has("operator", Matches("^(In|NotIn)$")), Has("values", List(1)))
	expression.When(Has("operator", Matches("^(Exists|DoesNotExist)$")), Where("values", Refuse(List(1), "This operator takes no values.")))
}
