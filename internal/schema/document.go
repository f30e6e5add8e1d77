package schema

import (
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"strings"
)

const draft7 = "http://json-schema.org/draft-07/schema#"

// Kind is what the schema of a whole document is built from.
type Kind struct {
	// APIVersion is "" for a document that is no Kubernetes object.
	Name, APIVersion string
	Namespaced       bool
	Type             reflect.Type
	// Rules, if set, adds the errors that no tag says.
	Rules func(*Schema, Builder)
	// Only, if set, tells the kind's documents from another vendor's.
	Only *Schema
}

// Document returns the whole schema of a kind.
func (b Builder) Document(kind Kind) *Schema {
	s := b.Of(kind.Type)
	s.Version, s.Title = draft7, kind.Name
	if kind.APIVersion != "" {
		s.Set("apiVersion", &Schema{Type: Types{"string"}, Enum: []any{kind.APIVersion}, Description: "The API group and version of a " + kind.Name + "."})
		s.Set("kind", &Schema{Type: Types{"string"}, Enum: []any{kind.Name}, Description: s.Description})
		s.Set("metadata", b.metadata())
		s.Required = append([]string{"apiVersion", "kind", "metadata"}, s.Required...)
	}
	if kind.Namespaced {
		namespace := &Schema{}
		namespace.SetFormat("dns-label", true)
		s.Always(Where("metadata.namespace", namespace))
	}
	if kind.Rules != nil {
		kind.Rules(s, b)
	}
	return s
}

// snippet is what an editor offers to insert.
type snippet struct {
	Label string            `json:"label"`
	Body  map[string]string `json:"body"`
}

// Combined returns the schema that picks by apiVersion and kind, and passes all else.
// It refers to no other file, so that one copy of it is enough.
func (b Builder) Combined(kinds []Kind) *Schema {
	s := &Schema{
		Version: draft7, Description: "A Kubernetes object, or a List of them. Kinds that machinespec does not check pass.",
		Definitions: map[string]*Schema{"metadata": b.metadata()},
	}
	for _, kind := range kinds {
		if kind.APIVersion == "" {
			continue
		}
		document := b.Document(kind)
		document.Set("metadata", Definition("metadata"))
		document.Version, document.Required = "", document.Required[2:] // The items of a typed list may leave out apiVersion and kind.
		s.Definitions[kind.Name] = document
		s.Snippets = append(s.Snippets, snippet{kind.Name, map[string]string{"apiVersion": kind.APIVersion, "kind": kind.Name}})

		// Any version of the group is picked, so that a wrong one is reported.
		group, _, _ := strings.Cut(kind.APIVersion, "/")
		ofGroup := Matches("^" + regexp.QuoteMeta(group) + "(/|$)")
		s.When(kind.ours(Has("apiVersion", ofGroup), Has("kind", Is(kind.Name))), Definition(kind.Name))

		item := &Schema{If: kind.ours(Object(), Where("apiVersion", ofGroup), Where("kind", Is(kind.Name))), Then: Definition(kind.Name)}
		s.When(AllOf(Has("apiVersion", ofGroup), Has("kind", Is(kind.Name+"List"))), Where("items", Each(item)))
	}
	s.When(Has("kind", Matches("List$")), Where("items", Each(&Schema{Ref: "#"})))
	return s
}

// Extend returns the file of a combined schema with more kinds.
func (b Builder) Extend(combined []byte, kinds []Kind) ([]byte, error) {
	var file struct {
		Version     string                     `json:"$schema"`
		AllOf       []json.RawMessage          `json:"allOf"`
		Description string                     `json:"description"`
		Definitions map[string]json.RawMessage `json:"definitions"`
		Snippets    []snippet                  `json:"defaultSnippets"`
	}
	more := b.Combined(kinds)
	more.AllOf = more.AllOf[:len(more.AllOf)-1] // The file has the rule for a List, and the metadata.
	delete(more.Definitions, "metadata")
	added, err := json.Marshal(more)
	if err = errors.Join(err, json.Unmarshal(combined, &file)); err != nil {
		return nil, err
	}
	rules, snippets := file.AllOf, file.Snippets
	file.AllOf, file.Snippets = nil, nil
	if err := json.Unmarshal(added, &file); err != nil { // It adds to the map of definitions.
		return nil, err
	}
	file.AllOf, file.Snippets = append(rules, file.AllOf...), append(snippets, file.Snippets...)
	return File(file)
}

func (kind Kind) ours(conditions ...*Schema) *Schema {
	if kind.Only != nil {
		conditions = append(conditions, kind.Only)
	}
	return AllOf(conditions...)
}
