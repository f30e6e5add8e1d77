package main

import (
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// Rules are written with if and then, not oneOf, since an editor can then point at
// the key that is wrong. Conditions use const and pattern: on hover, editors would
// list an enum's values as the ones that are allowed.

func always(s *jsonschema.Schema, rules ...*jsonschema.Schema) { s.AllOf = append(s.AllOf, rules...) }

func when(s, condition *jsonschema.Schema, consequences ...*jsonschema.Schema) {
	always(s, &jsonschema.Schema{If: condition, Then: allOf(consequences...)})
}

func allOf(parts ...*jsonschema.Schema) *jsonschema.Schema {
	if len(parts) == 1 {
		return parts[0]
	}
	return &jsonschema.Schema{AllOf: parts}
}

func property(name string, value *jsonschema.Schema) *jsonschema.Schema {
	s := &jsonschema.Schema{Properties: jsonschema.NewProperties()}
	s.Properties.Set(name, value)
	return s
}

// where holds if the value at a dotted path fits, or is not there.
func where(path string, value *jsonschema.Schema) *jsonschema.Schema {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = property(name, value)
	}
	return value
}

// has holds if the value at a dotted path is there, and fits.
func has(path string, value *jsonschema.Schema) *jsonschema.Schema {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = property(name, value)
		value.Type, value.Required = "object", []string{name}
	}
	return value
}

// lacks holds for an object of which has does not.
func lacks(path string, value *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Not: has(path, value)}
}

// refuse rejects the values that fit what. Editors show message.
func refuse(what *jsonschema.Schema, message string) *jsonschema.Schema {
	// A wrong type is one of the few faults for which they take a message.
	return &jsonschema.Schema{If: what, Then: &jsonschema.Schema{Type: "null", Extras: map[string]any{"errorMessage": message}}}
}

func is(value any) *jsonschema.Schema { return &jsonschema.Schema{Const: value} }

func not(s *jsonschema.Schema) *jsonschema.Schema { return &jsonschema.Schema{Not: s} }

func given() *jsonschema.Schema { return not(&jsonschema.Schema{Type: "null"}) }

func object() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

// text is a string that is not empty.
func text() *jsonschema.Schema { return &jsonschema.Schema{Type: "string", MinLength: new(uint64(1))} }

func matches(pattern string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Pattern: pattern}
}

func list(minItems uint64) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "array"}
	if minItems > 0 {
		s.MinItems = &minItems
	}
	return s
}

func each(item *jsonschema.Schema) *jsonschema.Schema { return &jsonschema.Schema{Items: item} }

func definition(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/definitions/" + name}
}
