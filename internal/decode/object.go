package decode

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/tree"
)

func (d *decoder) object(n *tree.Node, v reflect.Value, opts shape.Options) {
	fields := shape.Of(v.Type())
	for i := range n.Items {
		item := &n.Items[i]
		f := fields.Field(item.Key)
		if f == nil {
			if f = d.unknownKey(n, item, fields, opts); f == nil {
				continue
			}
		}
		// As in encoding/json, a type that reads its own JSON sees null too.
		if item.Kind == tree.Null && !shape.Opaque(f.Type) {
			continue
		}
		d.trail.Field(f.Name)
		if target := v.FieldByIndex(f.Index); item.Kind == tree.Null {
			if own, ok := reflect.TypeAssert[json.Unmarshaler](target.Addr()); ok {
				_ = own.UnmarshalJSON([]byte("null")) // A type that refuses null stays unset.
			}
		} else {
			d.value(item, target, inherit(opts, f.Options))
		}
		d.trail.Pop()
	}
}

func inherit(outer, inner shape.Options) shape.Options {
	if !inner.Strict && !inner.Lenient && !inner.Open {
		inner.Lenient, inner.Open = outer.Lenient, outer.Open
	}
	inner.FoldCase = inner.FoldCase || outer.FoldCase
	inner.Secret = inner.Secret || outer.Secret
	return inner
}

// unknownKey reports a key that names no field exactly, and returns the field that
// takes its value nonetheless, or nil.
func (d *decoder) unknownKey(parent, item *tree.Node, fields *shape.Struct, opts shape.Options) *shape.Field {
	if opts.Open && !opts.FoldCase {
		return nil
	}
	owner := d.trail.Subject()
	d.trail.Field(item.Key)
	path := d.trail.Path()
	d.trail.Pop()

	if f := foldedField(fields, item.Key); f != nil && opts.FoldCase {
		if parent.Get(f.Name) != nil {
			d.report(rules.DuplicateKey.At(path, "keys %q and %q both set one field, as letter case is ignored here; one value is lost", item.Key, f.Name).
				WithHint("keep %s", f.Name))
			return nil
		}
		d.report(rules.KeyCase.At(path, "key %q is read as %q only because letter case is ignored here", item.Key, f.Name).
			WithHint("write %s", f.Name))
		return f
	}
	switch {
	case opts.Open:
	case opts.Lenient:
		d.report(withNearest(rules.DroppedKey.At(path, "%s has no field %q; the value is dropped without a word", owner, item.Key), item.Key, fields))
	default:
		d.report(withNearest(rules.UnknownKey.At(path, "%s has no field %q", owner, item.Key), item.Key, fields))
	}
	return nil
}

func foldedField(fields *shape.Struct, key string) *shape.Field {
	for i := range fields.Fields {
		if strings.EqualFold(fields.Fields[i].Name, key) {
			return &fields.Fields[i]
		}
	}
	return nil
}

// withNearest hints at the field that was meant: a close spelling, else the same
// key one level down, else all that there are.
func withNearest(f finding.Finding, key string, fields *shape.Struct) finding.Finding {
	names := fields.Names()
	if nearest, ok := spelling.Nearest(key, names); ok {
		return f.WithHint("did you mean %s?", nearest)
	}
	for _, child := range fields.Fields {
		t := child.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Struct && !shape.Opaque(t) && shape.Of(t).Field(key) != nil {
			return f.WithHint("%s belongs under %s; check the indentation", key, child.Name)
		}
	}
	if len(names) == 0 {
		return f
	}
	return f.WithHint("the fields here are %s", spelling.And(names))
}
