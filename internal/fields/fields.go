// Package fields checks the rules on single fields: validate tags, object
// metadata and label selectors.
package fields

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-playground/validator/v10"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/formats"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/trail"
)

var engine = sync.OnceValue(func() *validator.Validate { return validator.New() })

// firstBroken returns the first check of tag that v fails, or nil.
func firstBroken(v reflect.Value, tag *shape.Rules) *shape.Check {
	// One call judges a good value, as most are.
	standardHolds := tag.Standard == "" || engine().Var(v.Interface(), tag.Standard) == nil
	for i := range tag.Checks {
		switch check := &tag.Checks[i]; {
		case check.Name == "format":
			if !formats.Get(check.Param).Match(v.String()) {
				return check
			}
		case !standardHolds && engine().Var(v.Interface(), check.Tag) != nil:
			return check
		}
	}
	return nil
}

// Validate checks the tags of value, which sits at path, and of all that is in it.
//
// The validator judges each value, but the walk is ours. Its own gives no JSON
// paths, visits maps in random order, and skips the items of a list that is too long.
func Validate[T any](value *T, path *field.Path) finding.List {
	w := walker{trail: trail.Trail{Root: path}}
	w.value(reflect.ValueOf(value), &shape.Rules{Required: true}, shape.Options{})
	return w.findings
}

type walker struct {
	trail    trail.Trail
	findings finding.List
	// inKey is set while a map's key is judged.
	inKey bool
}

var noRules shape.Rules

func (w *walker) value(v reflect.Value, tag *shape.Rules, opts shape.Options) {
	if tag.Required && v.IsZero() {
		w.findings = append(w.findings, w.missing(tag))
		return
	}
	if tag.OmitEmpty && isEmpty(v) {
		return
	}
	if v = reflect.Indirect(v); !v.IsValid() {
		return
	}
	if check := firstBroken(v, tag); check != nil {
		w.findings = append(w.findings, w.broken(v, *check, opts.Secret))
	}
	switch kind := v.Kind(); {
	case kind != reflect.Struct && kind != reflect.Slice && kind != reflect.Map:
	case kind == reflect.Struct:
		w.object(v, opts)
	case tag.Items == nil && !shape.HoldsStructs(v.Type()):
	case kind == reflect.Slice:
		w.list(v, cmp.Or(tag.Items, &noRules), opts)
	default:
		w.mapping(v, tag, opts)
	}
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

func (w *walker) object(v reflect.Value, outer shape.Options) {
	for _, f := range shape.Of(v.Type()).Ruled {
		w.trail.Field(f.Name)
		w.value(v.FieldByIndex(f.Index), &f.Rules, shape.Options{Secret: outer.Secret || f.Secret, Dotted: f.Dotted})
		w.trail.Pop()
	}
}

func (w *walker) list(v reflect.Value, tag *shape.Rules, opts shape.Options) {
	for i := range v.Len() {
		w.trail.Index(i)
		w.value(v.Index(i), tag, opts)
		w.trail.Pop()
	}
}

func (w *walker) mapping(v reflect.Value, tag *shape.Rules, opts shape.Options) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		if opts.Dotted {
			w.trail.Field(key.String())
		} else {
			w.trail.Key(key.String())
		}
		if tag.Keys != nil {
			w.inKey = true
			w.value(key, tag.Keys, shape.Options{})
			w.inKey = false
		}
		w.value(v.MapIndex(key), cmp.Or(tag.Items, &noRules), opts)
		w.trail.Pop()
	}
}

// Required reports that the field at path, or the whole value if path is nil, is missing.
func Required(path *field.Path) finding.Finding {
	return rules.Required.At(path, "%s is required", (&trail.Trail{Root: path}).Subject())
}

// Format reports text, the value at path, unless it has the named format.
func Format(path *field.Path, text, name string) finding.List {
	if format := formats.Get(name); !format.Match(text) {
		return finding.List{misshapen(path, (&trail.Trail{Root: path}).Subject(), text, format)}
	}
	return nil
}

// Enum reports text, the value at path, unless it is one of choices.
func Enum(path *field.Path, text string, choices ...string) finding.List {
	if slices.Contains(choices, text) {
		return nil
	}
	subject := (&trail.Trail{Root: path}).Subject()
	return finding.List{notAChoice(path, subject+" "+secrets.Quote(subject, text), text, choices)}
}
