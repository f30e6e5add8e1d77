package machinespec

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
)

// MarshalYAML writes objects as a YAML stream for people and kubectl. It fills in a missing
// apiVersion and kind of a built-in kind or a related one, such as a cpms.Node. It leaves out what Go's
// encoding adds: null fields, and a status or metadata that holds nothing. Secrets are written as they are.
// A related type holds only the fields that rules read, so its YAML can be checked, but must not be applied.
func MarshalYAML(objects ...any) ([]byte, error) {
	var out bytes.Buffer
	for i, object := range objects {
		root, err := source.FromValue(object)
		if err != nil {
			return nil, err
		}
		if v := reflect.Indirect(reflect.ValueOf(object)); v.IsValid() {
			dropUnset(root, v)
			addTypeMeta(root, v.Type())
		}
		if i > 0 {
			out.WriteString("---\n")
		}
		if err := root.WriteYAML(&out, source.Layout{}); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// dropUnset leaves free-form data alone, as a null may mean something there.
func dropUnset(n *source.Node, v reflect.Value) {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return
	}
	switch t := decode.TypeOf(v.Type()); {
	case t.Opaque:
	case t.Kind == reflect.Slice && n.Kind == source.List:
		for i := range min(len(n.Items), v.Len()) {
			dropUnset(&n.Items[i], v.Index(i))
		}
	case t.Kind == reflect.Struct:
		dropUnsetFields(n, v, t)
	}
}

func dropUnsetFields(n *source.Node, v reflect.Value, t *decode.Type) {
	for i := range n.Items {
		if f := t.Field(n.Items[i].Key); f != nil {
			dropUnset(&n.Items[i], v.FieldByIndex(f.Index))
		}
	}
	n.Items = slices.DeleteFunc(n.Items, func(entry source.Node) bool {
		f := t.Field(entry.Key)
		if f == nil || !v.FieldByIndex(f.Index).IsZero() {
			return false
		}
		return entry.Kind == source.Null || entry.Kind == source.Map && (f.Name == "status" || f.Name == "metadata")
	})
}

func addTypeMeta(root *source.Node, goType reflect.Type) {
	for _, r := range builtIn().rows {
		if r.goType != goType || r.apiVersion == "" {
			continue
		}
		for _, field := range [][2]string{{"apiVersion", r.apiVersion}, {"kind", r.name()}} {
			if root.Get(field[0]) == nil {
				root.Items = append(root.Items, source.Node{Key: field[0], Kind: source.String, Text: field[1]})
			}
		}
	}
}
