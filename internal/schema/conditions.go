package schema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Rules are written with if and then, not oneOf, since an editor can then point at
// the key that is wrong. Conditions use const and pattern: on hover, editors would
// list an enum's values as the ones that are allowed.

// Always adds rules.
func (s *Schema) Always(rules ...*Schema) { s.AllOf = append(s.AllOf, rules...) }

// When adds rules that apply under a condition.
func (s *Schema) When(condition *Schema, consequences ...*Schema) {
	s.Always(&Schema{If: condition, Then: AllOf(consequences...)})
}

// AllOf holds if every part does.
func AllOf(parts ...*Schema) *Schema {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Schema{AllOf: parts}
}

// Where holds if the value at a dotted path fits, or is not there.
func Where(path string, value *Schema) *Schema {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = &Schema{Properties: Properties{{name, value}}}
	}
	return value
}

// Has holds if the value at a dotted path is there, and fits.
func Has(path string, value *Schema) *Schema {
	for _, name := range slices.Backward(strings.Split(path, ".")) {
		value = &Schema{Properties: Properties{{name, value}}, Type: Types{"object"}, Required: []string{name}}
	}
	return value
}

// Lacks holds for an object of which [Has] does not.
func Lacks(path string, value *Schema) *Schema {
	return &Schema{Type: Types{"object"}, Not: Has(path, value)}
}

// Refuse rejects the values that fit what. Editors show message.
func Refuse(what *Schema, message string) *Schema {
	// A wrong type is one of the few faults for which they take a message.
	return &Schema{If: what, Then: &Schema{Type: Types{"null"}, ErrorMessage: message}}
}

// Is holds for one value.
func Is(value any) *Schema { return &Schema{Const: value} }

// Not holds if s does not.
func Not(s *Schema) *Schema { return &Schema{Not: s} }

// OfType holds for the values of some JSON types.
func OfType(names ...string) *Schema { return &Schema{Type: names} }

// Given holds for anything but null.
func Given() *Schema { return Not(OfType("null")) }

// Object holds for any object.
func Object() *Schema { return OfType("object") }

// Text holds for a string that is not empty.
func Text() *Schema { return &Schema{Type: Types{"string"}, MinLength: "1"} }

// Matches holds for the strings of a pattern.
func Matches(pattern string) *Schema { return &Schema{Type: Types{"string"}, Pattern: pattern} }

// AtLeast holds for the integers from minimum up.
func AtLeast(minimum int) *Schema { return &Schema{Type: Types{"integer"}, Minimum: number(minimum)} }

// List holds for a list of at least so many items.
func List(minItems int) *Schema { return &Schema{Type: Types{"array"}, MinItems: number(minItems)} }

// Each holds if every item of a list fits.
func Each(item *Schema) *Schema { return &Schema{Items: item} }

// Definition refers to an entry of the top schema's Definitions.
func Definition(name string) *Schema { return &Schema{Ref: "#/definitions/" + name} }

func number(n int) json.Number { return json.Number(strconv.Itoa(n)) }
