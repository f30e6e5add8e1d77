package main

import (
	"path"
	"reflect"
	"regexp"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/shape"
)

const module = "github.com/machinespec/machinespec"

// generator has invopop lay out a type with its doc comments, and then adds what
// the struct tags say.
type generator struct {
	reflector jsonschema.Reflector
}

func newGenerator(kinds []machinespec.Kind) (*generator, error) {
	g := &generator{jsonschema.Reflector{Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true, Mapper: opaqueSchema}}
	for _, kind := range kinds {
		if err := g.reflector.AddGoComments(module, path.Base(kind.Type.PkgPath()), jsonschema.WithFullComment()); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *generator) document(kind machinespec.Kind) *jsonschema.Schema {
	s := g.value(kind.Type)
	s.Title = kind.Name
	if kind.APIVersion == "" {
		return s
	}
	s.Properties.Set("apiVersion", &jsonschema.Schema{Type: "string", Enum: []any{kind.APIVersion}, Description: "The API group and version of a " + kind.Name + "."})
	s.Properties.Set("kind", &jsonschema.Schema{Type: "string", Enum: []any{kind.Name}, Description: s.Description})
	s.Required = append([]string{"apiVersion", "kind", "metadata"}, s.Required...)
	describeMetadata(s.Properties.Value("metadata"))
	return s
}

func (g *generator) value(t reflect.Type) *jsonschema.Schema {
	s := g.reflector.ReflectFromType(t)
	s.Version = ""
	refine(s, t, &shape.Rules{Required: true}, false)
	return s
}

// refine completes the schema of a value of type t that has the given rules.
func refine(s *jsonschema.Schema, t reflect.Type, rules *shape.Rules, open bool) {
	isPointer := t.Kind() == reflect.Pointer
	if isPointer {
		t = t.Elem()
	}
	s.Description = tidy(s.Description)
	applyRules(s, t, rules, isPointer)
	items := rules.Items
	if items == nil {
		items = &shape.Rules{}
	}
	switch {
	case shape.Opaque(t):
	case t.Kind() == reflect.Struct:
		refineFields(s, t, open)
	case t.Kind() == reflect.Slice && s.Items != nil:
		refine(s.Items, t.Elem(), items, open)
	case t.Kind() == reflect.Map && s.AdditionalProperties != nil:
		refine(s.AdditionalProperties, t.Elem(), items, open)
		allowNull(s.AdditionalProperties)
		if rules.Keys != nil {
			s.PropertyNames = &jsonschema.Schema{}
			applyRules(s.PropertyNames, t.Key(), rules.Keys, false)
		}
	}
}

func refineFields(s *jsonschema.Schema, t reflect.Type, open bool) {
	if open {
		s.AdditionalProperties = nil
	}
	upstream := upstreamDocs(t)
	for _, f := range shape.Of(t).Fields {
		property := s.Properties.Value(f.Name)
		refine(property, f.Type, &f.Rules, f.Open || open && !f.Strict && !f.Lenient)
		if text, ok := strings.CutPrefix(property.Description, t.FieldByIndex(f.Index).Name+" "); ok {
			property.Description = f.Name + " " + text
		}
		if text := upstream[f.Name]; text != "" {
			property.Description, _, _ = strings.Cut(text, "\n")
		}
		if f.Default != "" {
			property.Default = literal(f.Default, property.Type)
		}
		if f.Rules.Required {
			s.Required = append(s.Required, f.Name)
		} else {
			allowNull(property)
		}
	}
}

// allowNull lets a value be null, which leaves its key out.
func allowNull(s *jsonschema.Schema) {
	if s.Type == "" {
		if types, ok := s.Extras["type"].([]string); ok {
			s.Extras["type"] = append(types, "null")
		}
		return
	}
	s.Extras, s.Type = map[string]any{"type": []string{s.Type, "null"}}, ""
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
}

var (
	markers  = regexp.MustCompile(`(?m)^\+.*$`)
	docLinks = regexp.MustCompile(`\[([A-Z][\w.]*)\]`)
)

// tidy turns a doc comment into one paragraph.
func tidy(comment string) string {
	return strings.Join(strings.Fields(docLinks.ReplaceAllString(markers.ReplaceAllString(comment, ""), "$1")), " ")
}
