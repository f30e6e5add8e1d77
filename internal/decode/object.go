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
	var setBy map[*shape.Field]string // The key that sets each field, once one is unknown.
	for i := 0; i < len(n.Items) && !d.result.Unreadable; i++ {
		item := &n.Items[i]
		f := fields.Field(item.Key)
		if f == nil {
			if setBy == nil && opts.FoldCase {
				setBy = exactKeys(n, fields)
			}
			if f = d.unknownKey(item.Key, fields, setBy, opts); f == nil {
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
func (d *decoder) unknownKey(written string, fields *shape.Struct, setBy map[*shape.Field]string, opts shape.Options) *shape.Field {
	if opts.Open && !opts.FoldCase {
		return nil
	}
	// In {key:value} the value, which may be secret, has become part of the key.
	key, _, joined := strings.Cut(written, ":")
	owner := d.trail.Subject()
	d.trail.Field(key)
	path := d.trail.Path()
	d.trail.Pop()

	if f := foldedField(fields, written); f != nil && opts.FoldCase {
		if other, taken := setBy[f]; taken {
			d.report(rules.DuplicateKey.At(path, "keys %q and %q both set one field, as letter case is ignored here; one value is lost", key, other).
				WithHint("keep one, and write it %s", f.Name))
			return nil
		}
		setBy[f] = key
		d.report(rules.KeyCase.At(path, "key %q is read as %q only because letter case is ignored here", key, f.Name).WithHint("write %s", f.Name))
		return f
	}
	rule, outcome := rules.UnknownKey, ""
	if opts.Lenient {
		rule, outcome = rules.DroppedKey, "; the value is dropped without a word"
	}
	switch {
	case opts.Open:
	case joined:
		d.report(rule.At(path, "%s has no field %q%s", owner, key+":…", outcome).WithHint("put a space after the colon"))
	default:
		d.report(withNearest(rule.At(path, "%s has no field %q%s", owner, key, outcome), key, fields))
	}
	return nil
}

func exactKeys(n *tree.Node, fields *shape.Struct) map[*shape.Field]string {
	setBy := map[*shape.Field]string{}
	for i := range n.Items {
		setBy[fields.Field(n.Items[i].Key)] = n.Items[i].Key
	}
	return setBy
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
