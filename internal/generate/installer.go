package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec/installer"
)

// dialect is how a document spells a draft's modes and paths.
type dialect struct {
	mode func(installer.ModeOptions) string
	path func(string) string
}

func draftRules(s *jsonschema.Schema) {
	s.Description = `Answers for the installer. Which fields apply depends on the mode. Null, "", [] and {} mean left out; false and 0 are values.`
	answerRules(s, dialect{
		mode: func(m installer.ModeOptions) string { return string(m.Mode) },
		path: func(path string) string { return path },
	})
}

func nodeRules(s *jsonschema.Schema) {
	s.Description = "The node.yaml that a node reads when it first boots: a draft's answers, under keys in snake case."
	capital := regexp.MustCompile(`[A-Z]`)
	answerRules(s, dialect{
		mode: func(m installer.ModeOptions) string { return m.NodeYAMLMode },
		path: func(path string) string {
			return strings.ToLower(capital.ReplaceAllString(strings.Replace(path, "networks.vips", "cluster.vips", 1), "_$0"))
		},
	})
}

func answerRules(s *jsonschema.Schema, d dialect) {
	modeRules(s, d)
	when(s, has("mode", is(d.mode(modeOptions(installer.HyperconvergedJoin)))),
		has(d.path("cluster.joinAddress"), text()), has(d.path("cluster.joinToken"), text()), has(d.path("cluster.caFingerprint"), text()))
	when(at(s, "storage"), has("disks", list(1)), where(d.path("dataDisks"), refuse(list(1), "This is the older form of disks; give only one of them.")))

	link := at(s, "links[]")
	at(link, "purposes").UniqueItems = true
	when(link, has("kind", is(installer.InterfaceBond)), has("members", list(2)))
	when(link, has("kind", is(installer.InterfaceEthernet)), has("members", list(1)),
		where("members", refuse(list(2), "An ethernet link has exactly one member.")),
		where(d.path("bondMode"), refuse(text(), "Only a bond has a bond mode.")))
	allowBlanks(s)
}

func allModes() []installer.ModeOptions { return new(installer.Installer).Options(nil).Modes }

func modeOptions(mode installer.Mode) installer.ModeOptions {
	modes := allModes()
	return modes[slices.IndexFunc(modes, func(m installer.ModeOptions) bool { return m.Mode == mode })]
}

// modeRules holds each mode to its profile and its fields, as the installer's options list them.
func modeRules(s *jsonschema.Schema, d dialect) {
	var fields []string
	for _, m := range allModes() {
		fields = append(fields, m.Fields...)
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	for _, m := range allModes() {
		if m.Preview {
			continue
		}
		mode := d.mode(m)
		rules := []*jsonschema.Schema{where("profile", refuse(allOf(text(), not(is(m.Profile))), "The "+mode+" mode installs "+string(m.Profile)+"."))}
		for _, name := range fields {
			if !slices.Contains(m.Fields, name) {
				at(s, d.path(name)) // This panics if the spelling is wrong.
				rules = append(rules, where(d.path(name), refuse(not(definition("unset")), "The "+mode+" mode does not take this.")))
			}
		}
		if !m.Storage.CephOffered {
			rules = append(rules, where("storage.disks", each(where("use", refuse(is(installer.UseCeph), "The "+mode+" mode has no Ceph.")))))
		}
		when(s, has("mode", is(mode)), rules...)
	}
}

// allowBlanks lets "", [] and {} stand wherever null does, since forms send them for
// fields of any type. The other keywords stay in place, where editors complete from them.
func allowBlanks(s *jsonschema.Schema) {
	s.Title = "" // A hover would repeat it for each alternative.
	walk(s, func(value *jsonschema.Schema) {
		types := typesOf(value)
		if !slices.Contains(types, "null") {
			return
		}
		filled := &jsonschema.Schema{Type: types[0], Enum: slices.DeleteFunc(value.Enum, func(v any) bool { return v == nil || v == "" })}
		setTypes(value)
		value.Enum, value.AnyOf = nil, []*jsonschema.Schema{filled, definition("unset")}
	})
	unset := &jsonschema.Schema{MaxLength: new(uint64), MaxItems: new(uint64), AdditionalProperties: definition("unset")}
	setTypes(unset, "null", "string", "array", "object")
	setKeyword(s, "definitions", map[string]*jsonschema.Schema{"unset": unset})
}
