package main

import (
	"regexp"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec"
)

// snippet is what an editor offers to insert.
type snippet struct {
	Label string            `json:"label"`
	Body  map[string]string `json:"body"`
}

// combined returns the schema that picks by apiVersion and kind, and passes all else.
// It refers to no other file, so that one copy of it is enough.
func (g *generator) combined(kinds []machinespec.Kind) *jsonschema.Schema {
	s := &jsonschema.Schema{Description: "A Kubernetes object, or a List of them. Kinds that machinespec does not check pass."}
	definitions := map[string]*jsonschema.Schema{"metadata": g.metadata()}
	var snippets []snippet
	for _, kind := range kinds {
		if kind.APIVersion == "" {
			continue
		}
		document := g.document(kind)
		document.Properties.Set("metadata", definition("metadata"))
		document.Required = document.Required[2:] // The items of a typed list may leave out apiVersion and kind.
		definitions[kind.Name] = document
		snippets = append(snippets, snippet{kind.Name, map[string]string{"apiVersion": kind.APIVersion, "kind": kind.Name}})

		// Any version of the group is picked, so that a wrong one is reported.
		group, _, _ := strings.Cut(kind.APIVersion, "/")
		ofGroup := matches("^" + regexp.QuoteMeta(group) + "(/|$)")
		when(s, ours(kind, has("apiVersion", ofGroup), has("kind", is(kind.Name))), definition(kind.Name))

		item := &jsonschema.Schema{If: ours(kind, object(), where("apiVersion", ofGroup), where("kind", is(kind.Name))), Then: definition(kind.Name)}
		when(s, allOf(has("apiVersion", ofGroup), has("kind", is(kind.Name+"List"))), where("items", each(item)))
	}
	when(s, has("kind", matches("List$")), where("items", each(&jsonschema.Schema{Ref: "#"})))
	setKeyword(s, "definitions", definitions)
	setKeyword(s, "defaultSnippets", snippets)
	return s
}

// ours adds to conditions what tells a kind's documents from another vendor's.
func ours(kind machinespec.Kind, conditions ...*jsonschema.Schema) *jsonschema.Schema {
	if kind.Name == "MachineClass" {
		conditions = append(conditions, forSTACKIT())
	}
	return allOf(conditions...)
}
