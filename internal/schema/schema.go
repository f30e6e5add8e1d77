// Package schema builds JSON Schemas (draft 7) from Go types and their struct tags, and
// has the words in which a kind adds the rules that no tag can say.
package schema

import (
	"encoding/json"
	"slices"
	"strings"
)

// Schema holds the keywords that are in use here. The zero value accepts anything.
type Schema struct {
	Version string `json:"$schema,omitempty"`
	Ref     string `json:"$ref,omitempty"`

	AllOf []*Schema `json:"allOf,omitempty"`
	AnyOf []*Schema `json:"anyOf,omitempty"`
	Not   *Schema   `json:"not,omitempty"`
	If    *Schema   `json:"if,omitempty"`
	Then  *Schema   `json:"then,omitempty"`

	Items                *Schema    `json:"items,omitempty"`
	Contains             *Schema    `json:"contains,omitempty"`
	Properties           Properties `json:"properties,omitzero"`
	AdditionalProperties *Schema    `json:"additionalProperties,omitempty"`
	PropertyNames        *Schema    `json:"propertyNames,omitempty"`

	Type          Types       `json:"type,omitempty"`
	Enum          []any       `json:"enum,omitempty"`
	Const         any         `json:"const,omitempty"`
	Maximum       json.Number `json:"maximum,omitempty"`
	Minimum       json.Number `json:"minimum,omitempty"`
	MaxLength     json.Number `json:"maxLength,omitempty"`
	MinLength     json.Number `json:"minLength,omitempty"`
	Pattern       string      `json:"pattern,omitempty"`
	MaxItems      json.Number `json:"maxItems,omitempty"`
	MinItems      json.Number `json:"minItems,omitempty"`
	UniqueItems   bool        `json:"uniqueItems,omitempty"`
	MaxProperties json.Number `json:"maxProperties,omitempty"`
	MinProperties json.Number `json:"minProperties,omitempty"`
	Required      []string    `json:"required,omitempty"`
	Format        string      `json:"format,omitempty"`

	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Default     any                `json:"default,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`

	// Editors show these in place of their own messages, and offer the snippets.
	ErrorMessage        string    `json:"errorMessage,omitempty"`
	PatternErrorMessage string    `json:"patternErrorMessage,omitempty"`
	Snippets            []snippet `json:"defaultSnippets,omitempty"`

	// nothing is set on the schema that accepts no value.
	nothing bool
}

// MarshalJSON writes the two trivial schemas as true and false.
func (s *Schema) MarshalJSON() ([]byte, error) {
	type plain Schema
	if s.nothing {
		return []byte("false"), nil
	}
	data, err := json.Marshal((*plain)(s))
	if string(data) == "{}" {
		return []byte("true"), nil
	}
	return data, err
}

// Types is the keyword type, which is a string if there is one and otherwise a list.
type Types []string

// MarshalJSON implements [json.Marshaler].
func (t Types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// Has reports whether a JSON type is among t.
func (t Types) Has(name string) bool { return slices.Contains(t, name) }

// Properties keeps the order of a struct's fields, in which editors offer them.
type Properties []Property

// Property is one key of an object.
type Property struct {
	Name   string
	Schema *Schema
}

// MarshalJSON implements [json.Marshaler].
func (p Properties) MarshalJSON() ([]byte, error) {
	members := make([]string, len(p))
	for i, property := range p {
		member, err := json.Marshal(map[string]*Schema{property.Name: property.Schema})
		if err != nil {
			return nil, err
		}
		members[i] = string(member[1 : len(member)-1])
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func (s *Schema) property(name string) int {
	return slices.IndexFunc(s.Properties, func(p Property) bool { return p.Name == name })
}

// Set adds or replaces a property.
func (s *Schema) Set(name string, value *Schema) {
	if i := s.property(name); i >= 0 {
		s.Properties[i].Schema = value
	} else {
		s.Properties = append(s.Properties, Property{name, value})
	}
}

// At returns the schema at a path such as "spec.links[].name". Paths come from
// source code, so one that leads nowhere panics.
func (s *Schema) At(path string) *Schema {
	for step := range strings.SplitSeq(path, ".") {
		name, isList := strings.CutSuffix(step, "[]")
		i := s.property(name)
		if i < 0 {
			panic("the schema has no " + path)
		}
		s = s.Properties[i].Schema
		if isList {
			s = s.Items
		}
	}
	return s
}

// Walk visits s and the schemas of all that is in its value, innermost first.
func (s *Schema) Walk(visit func(*Schema)) {
	if s == nil || s.nothing {
		return
	}
	for _, property := range s.Properties {
		property.Schema.Walk(visit)
	}
	s.Items.Walk(visit)
	s.AdditionalProperties.Walk(visit)
	visit(s)
}

// AllowNull lets a value be null, which leaves its key out.
func (s *Schema) AllowNull() {
	if s.Type != nil {
		s.Type = append(s.Type, "null")
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
}

// Require does to properties of s what the tag "required" would.
func (s *Schema) Require(names ...string) {
	s.Required = append(s.Required, names...)
	for _, name := range names {
		property := s.At(name)
		property.Type = slices.DeleteFunc(property.Type, func(t string) bool { return t == "null" })
		property.Enum = slices.DeleteFunc(property.Enum, func(value any) bool { return value == nil })
		if property.Type.Has("string") && property.Enum == nil && property.Format == "" {
			property.MinLength = "1"
		}
	}
}
