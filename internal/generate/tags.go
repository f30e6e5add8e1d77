package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec/internal/formats"
	"github.com/machinespec/machinespec/internal/shape"
)

// applyRules says a validate tag in JSON Schema.
func applyRules(s *jsonschema.Schema, t reflect.Type, rules *shape.Rules, isPointer bool) {
	if rules.Required && !isPointer && s.Type == "string" && s.Format == "" {
		s.MinLength = new(uint64(1))
	}
	// With omitempty, the empty value of a field that is no pointer means "not set".
	emptyPasses := rules.OmitEmpty && !isPointer
	for _, check := range rules.Checks {
		switch check.Name {
		case "format":
			applyFormat(s, check.Param, emptyPasses)
		case "oneof":
			choices := check.Choices()
			if empty := map[string]string{"integer": "0"}[s.Type]; emptyPasses && !slices.Contains(choices, empty) {
				choices = append(choices, empty)
			}
			for _, choice := range choices {
				s.Enum = append(s.Enum, literal(choice, s.Type))
			}
		case "min", "max":
			applyBound(s, t, check, emptyPasses)
		default:
			panic("no schema keyword for the tag " + check.Tag)
		}
	}
}

func applyFormat(s *jsonschema.Schema, name string, emptyPasses bool) {
	format := formats.Get(name)
	if s.Pattern = format.Pattern; emptyPasses {
		s.Pattern = "^$|" + s.Pattern
	}
	// Editors show this in place of the pattern.
	setKeyword(s, "patternErrorMessage", "Not "+format.Noun+": "+format.Hint+".")
}

func applyBound(s *jsonschema.Schema, t reflect.Type, check shape.Check, emptyPasses bool) {
	n, _ := strconv.ParseInt(check.Param, 10, 64)
	size, target := new(uint64(max(n, 0))), s
	if check.Name == "min" && emptyPasses && n > 0 {
		target = &jsonschema.Schema{}
		s.AnyOf = []*jsonschema.Schema{{Enum: []any{"", 0, []any{}, map[string]any{}}}, target}
	}
	lower, upper := &target.MinLength, &target.MaxLength
	switch t.Kind() {
	case reflect.String:
	case reflect.Slice:
		lower, upper = &target.MinItems, &target.MaxItems
	case reflect.Map:
		lower, upper = &target.MinProperties, &target.MaxProperties
	default:
		if check.Name == "min" {
			target.Minimum = json.Number(check.Param)
		} else {
			target.Maximum = json.Number(check.Param)
		}
		return
	}
	if check.Name == "min" {
		*lower = size
	} else {
		*upper = size
	}
}

// literal reads a value from a tag: as it is for a string, and otherwise as JSON.
func literal(text, jsonType string) any {
	if jsonType == "string" || !json.Valid([]byte(text)) {
		return text
	}
	return json.RawMessage(text)
}
