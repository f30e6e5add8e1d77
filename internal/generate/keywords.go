package main

import (
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// at returns the schema at a path such as "spec.links[].name". Paths come from
// source code, so one that leads nowhere panics.
func at(s *jsonschema.Schema, path string) *jsonschema.Schema {
	for step := range strings.SplitSeq(path, ".") {
		name, isList := strings.CutSuffix(step, "[]")
		if s = s.Properties.Value(name); s == nil {
			panic("the schema has no " + path)
		}
		if isList {
			s = s.Items
		}
	}
	return s
}

// walk visits s and the schemas of all that is in its value, innermost first.
func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil || s == jsonschema.FalseSchema {
		return
	}
	for _, property := range s.Properties.FromOldest() {
		walk(property, visit)
	}
	walk(s.Items, visit)
	walk(s.AdditionalProperties, visit)
	visit(s)
}

func setKeyword(s *jsonschema.Schema, keyword string, value any) {
	if s.Extras == nil {
		s.Extras = map[string]any{}
	}
	s.Extras[keyword] = value
}

// typesOf reads the keyword type, of which invopop's field holds only the single form.
func typesOf(s *jsonschema.Schema) []string {
	if s.Type != "" {
		return []string{s.Type}
	}
	types, _ := s.Extras["type"].([]string)
	return types
}

func setTypes(s *jsonschema.Schema, types ...string) {
	s.Type = ""
	delete(s.Extras, "type")
	if len(types) == 1 {
		s.Type = types[0]
	} else if len(types) > 1 {
		setKeyword(s, "type", types)
	}
}

// allowNull lets a value be null, which leaves its key out.
func allowNull(s *jsonschema.Schema) {
	if types := typesOf(s); types != nil {
		setTypes(s, append(types, "null")...)
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
}

// require does to properties of s what the tag "required" would.
func require(s *jsonschema.Schema, names ...string) {
	s.Required = append(s.Required, names...)
	for _, name := range names {
		property := at(s, name)
		setTypes(property, slices.DeleteFunc(typesOf(property), func(t string) bool { return t == "null" })...)
		property.Enum = slices.DeleteFunc(property.Enum, func(value any) bool { return value == nil })
		if property.Type == "string" && property.Enum == nil && property.Format == "" {
			property.MinLength = new(uint64(1))
		}
	}
}
