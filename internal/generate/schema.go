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

// document returns the whole schema of a kind.
func (g *generator) document(kind machinespec.Kind) *jsonschema.Schema {
	s := g.value(kind.Type)
	s.Title = kind.Name
	if kind.APIVersion != "" {
		s.Properties.Set("apiVersion", &jsonschema.Schema{Type: "string", Enum: []any{kind.APIVersion}, Description: "The API group and version of a " + kind.Name + "."})
		s.Properties.Set("kind", &jsonschema.Schema{Type: "string", Enum: []any{kind.Name}, Description: s.Description})
		s.Properties.Set("metadata", g.metadata())
		s.Required = append([]string{"apiVersion", "kind", "metadata"}, s.Required...)
	}
	g.addRules(kind.Name, s)
	return s
}

// addRules adds the errors that no tag says. Each repeats a rule of the kind's package,
// and the schema tests of the root package hold the two together.
func (g *generator) addRules(kind string, s *jsonschema.Schema) {
	switch kind {
	case "MachineClass":
		machineClassRules(s)
	case "ControlPlaneMachineSet":
		cpmsRules(s, g.embeddedOpenStack())
	case "openstack-provider-spec":
		openStackRules(s)
	case "MachineDisruptionBudget":
		budgetRules(s)
	case "Disruption":
		disruptionRules(s)
	case "KMetal":
		kmetalRules(at(s, "spec"))
	case "kmetal-values":
		chartValuesRules(s)
	case "installer-draft":
		draftRules(s)
	case "installer-node":
		nodeRules(s)
	case "installer-facts":
		s.Description = "Facts about the machine that is being installed. Checks that need a missing fact are skipped."
	case "installer-catalog":
		s.Description = "The installer's defaults, floors and candidate lists. A key that is left out keeps its default, and a list replaces the whole list."
	}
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
		renameSubject(s.Items, t.Elem().Name(), "This entry")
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
		if text := upstream[f.Name]; text != "" {
			property.Description = firstSentence(text)
		}
		renameSubject(property, t.FieldByIndex(f.Index).Name, f.Name)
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

// renameSubject replaces the Go name that starts a description, which a document's author never sees.
func renameSubject(s *jsonschema.Schema, goName, subject string) {
	if rest, ok := strings.CutPrefix(s.Description, goName+" "); ok {
		s.Description = subject + " " + rest
	}
}

var (
	// forGoReaders matches a sentence that links to another package.
	forGoReaders = regexp.MustCompile(`\s[A-Z][^.]*\[[a-z]\w*\.[A-Z]\w*\][^.]*\.`)
	markers      = regexp.MustCompile(`(?m)^\+.*$`)
	docLinks     = regexp.MustCompile(`\[([A-Z][\w.]*)\]`)
)

// tidy turns a doc comment into one paragraph.
func tidy(comment string) string {
	comment = forGoReaders.ReplaceAllString(markers.ReplaceAllString(comment, ""), "")
	return strings.Join(strings.Fields(docLinks.ReplaceAllString(comment, "$1")), " ")
}
