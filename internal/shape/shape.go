// Package shape reads struct tags, once for each type, for the decoder, the field
// validator and the schema generator.
package shape

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Struct is a struct type as JSON sees it, with embedded structs flattened.
type Struct struct {
	Fields []Field
	// Ruled are the fields that have rules, or may hold some that do.
	Ruled  []*Field
	byName map[string]*Field
}

// Field is one JSON field.
type Field struct {
	Name string
	// Index is for [reflect.Value.FieldByIndex].
	Index []int
	Type  reflect.Type
	// Rules is the validate tag.
	Rules Rules
	// Default is the default tag: what the package's Default fills in.
	Default string
	Options
}

// Options are the words of the machinespec tag. Each holds for all that is inside the field.
type Options struct {
	// Strict, Lenient and Open make an unknown key an error, a warning, or nothing.
	Strict, Lenient, Open bool
	// FoldCase matches keys in any letter case, with a warning.
	FoldCase bool
	// Secret keeps values out of messages.
	Secret bool
	// Dotted writes the keys of a map as fields: services.dns, not services[dns].
	Dotted bool
}

var structs sync.Map // reflect.Type to *Struct

// Of returns the shape of a struct type.
func Of(t reflect.Type) *Struct {
	cached, _ := structs.Load(t)
	if s, ok := cached.(*Struct); ok {
		return s
	}
	s := &Struct{Fields: fieldsOf(t, nil), byName: map[string]*Field{}}
	for i := range s.Fields {
		f := &s.Fields[i]
		s.byName[f.Name] = f
		if f.Rules.Required || f.Rules.Checks != nil || f.Rules.Items != nil || HoldsStructs(f.Type) {
			s.Ruled = append(s.Ruled, f)
		}
	}
	structs.Store(t, s)
	return s
}

func fieldsOf(t reflect.Type, index []int) []Field {
	var fields []Field
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		at := slices.Concat(index, f.Index)
		switch {
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			fields = append(fields, fieldsOf(f.Type, at)...)
		case f.IsExported() && name != "-":
			fields = append(fields, Field{
				Name: cmp.Or(name, f.Name), Index: at, Type: f.Type,
				Rules: parseRules(f.Tag.Get("validate")), Default: f.Tag.Get("default"), Options: parseOptions(f.Tag.Get("machinespec")),
			})
		}
	}
	return fields
}

func parseOptions(tag string) Options {
	words := strings.Split(tag, ",")
	has := func(word string) bool { return slices.Contains(words, word) }
	return Options{
		Strict: has("strict"), Lenient: has("lenient"), Open: has("open"),
		FoldCase: has("foldcase"), Secret: has("secret"), Dotted: has("dotted"),
	}
}

// Field returns the field with exactly that JSON name, or nil.
func (s *Struct) Field(name string) *Field { return s.byName[name] }

// Names returns the JSON names, in the order of declaration.
func (s *Struct) Names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}

// HoldsStructs reports whether t is, or is a container of, a struct that may have
// validate tags. Those of Kubernetes have none.
func HoldsStructs(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		return HoldsStructs(t.Elem())
	}
	return t.Kind() == reflect.Struct && !strings.HasPrefix(t.PkgPath(), "k8s.io/")
}

var opaque sync.Map // reflect.Type to bool

// Opaque reports whether a type reads its own JSON, as a time or a quantity does.
func Opaque(t reflect.Type) bool {
	if t.PkgPath() == "" {
		return false
	}
	cached, _ := opaque.Load(t)
	answer, ok := cached.(bool)
	if !ok {
		pointer := reflect.PointerTo(t)
		answer = pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
		opaque.Store(t, answer)
	}
	return answer
}
