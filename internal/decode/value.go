package decode

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/trail"
	"github.com/machinespec/machinespec/internal/tree"
)

type decoder struct {
	trail         trail.Trail
	result        Result
	numbersAsText bool
}

// scratch buffers can be reused, as an Unmarshaler must copy what it keeps.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// maxFindings bounds the memory that one hopeless document can take.
const maxFindings = 10_000

func (d *decoder) report(f finding.Finding) {
	switch n := len(d.result.Findings); {
	case n < maxFindings:
		d.result.Findings = append(d.result.Findings, f)
	case n == maxFindings:
		d.result.Findings = append(finding.List{rules.Limit.At(d.trail.Root, "reading stopped after %d faults in the document", n)}, d.result.Findings...)
		d.result.Unreadable = true
	}
}

// value fills v, or records that n does not fit it.
func (d *decoder) value(n *tree.Node, v reflect.Value, opts shape.Options) {
	switch {
	case d.result.Unreadable, n.Kind != tree.Invalid && d.fill(n, v, opts):
	case d.trail.Depth() == 0:
		d.result.Unreadable = true
	default:
		d.result.markFailed(d.trail.Path())
	}
}

func (d *decoder) fill(n *tree.Node, v reflect.Value, opts shape.Options) bool {
	t := v.Type()
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		target := reflect.New(t.Elem())
		if !d.fill(n, target.Elem(), opts) {
			return false
		}
		v.Set(target)
		return true
	case kind == reflect.Interface || shape.Opaque(t) || kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return d.opaque(n, v, opts)
	case kind == reflect.Struct && n.Kind == tree.Map:
		d.object(n, v, opts)
	case kind == reflect.Map && n.Kind == tree.Map:
		d.mapping(n, v, opts)
	case kind == reflect.Slice && n.Kind == tree.List:
		d.list(n, v, opts)
	default:
		return d.scalar(n, v, opts)
	}
	return true
}

func (d *decoder) scalar(n *tree.Node, v reflect.Value, opts shape.Options) bool {
	isNumber := n.Kind == tree.Int || n.Kind == tree.Float
	switch kind := v.Kind(); {
	case kind == reflect.String && n.Kind == tree.String:
		v.SetString(n.Text)
	case kind == reflect.String && isNumber && d.numbersAsText:
		v.SetString(n.Literal())
		d.report(rules.NumberAsText.At(d.trail.Path(), "%s is the number %s, but must be a string", d.trail.Subject(), n.Text).
			WithHint("put it in quotes"))
	case kind == reflect.Bool && n.Kind == tree.Bool:
		v.SetBool(n.Literal() == "true")
	case (v.CanInt() || v.CanUint()) && n.Kind == tree.Int, v.CanFloat() && isNumber:
		return d.number(n, v, opts)
	default:
		d.report(d.mismatch(n, v.Type(), opts))
		return false
	}
	return true
}

func (d *decoder) number(n *tree.Node, v reflect.Value, opts shape.Options) bool {
	var err error
	switch literal, bits := n.Literal(), v.Type().Bits(); {
	case v.CanInt():
		var i int64
		i, err = strconv.ParseInt(literal, 10, bits)
		v.SetInt(i)
	case v.CanUint():
		var u uint64
		u, err = strconv.ParseUint(literal, 10, bits)
		v.SetUint(u)
	default:
		var f float64
		f, err = strconv.ParseFloat(literal, bits)
		v.SetFloat(f)
	}
	if err != nil {
		v.SetZero()
		d.report(rules.Type.At(d.trail.Path(), "%s is %s, which does not fit the field's type, %s", d.trail.Subject(), n.Text, v.Kind()))
	}
	if err == nil && !opts.Open && n.IsOctal() {
		d.report(rules.Octal.At(d.trail.Path(), "%s is %s, since YAML reads %s as octal", d.trail.Subject(), n.Literal(), n.Text).
			WithHint("remove the leading zeros if it is meant as a decimal number"))
	}
	return err == nil
}

// opaque lets a type read its own JSON.
func (d *decoder) opaque(n *tree.Node, v reflect.Value, opts shape.Options) bool {
	d.markInvalid(n)
	buf, _ := scratch.Get().(*[]byte)
	defer scratch.Put(buf)
	*buf = n.AppendJSON((*buf)[:0])
	var err error
	// A CRD takes a quantity as an integer or a string. Chart values also take 0.5.
	if v.Type() == reflect.TypeFor[resource.Quantity]() && (!isModest(n.Text) || n.Kind == tree.Float && !opts.Lenient) {
		err = strconv.ErrRange
	} else if own, ok := reflect.TypeAssert[json.Unmarshaler](v.Addr()); ok {
		err = own.UnmarshalJSON(*buf)
	} else {
		// Free-form numbers stay as they are written, however large.
		in := json.NewDecoder(bytes.NewReader(*buf))
		in.UseNumber()
		err = in.Decode(v.Addr().Interface())
	}
	if err != nil {
		v.SetZero()
		d.report(d.mismatch(n, v.Type(), opts))
	}
	return err == nil
}

// isModest keeps out the quantities, such as 1e-999999999, that take hours to parse.
func isModest(quantity string) bool {
	exponent := quantity[strings.LastIndexAny(quantity, "eE")+1:]
	return len(quantity) <= 100 && (exponent == quantity || len(strings.TrimLeft(exponent, "+-0")) <= 2)
}

// markInvalid records the values inside raw JSON that the parser has reported.
func (d *decoder) markInvalid(n *tree.Node) {
	if n.Kind == tree.Invalid {
		d.result.markFailed(d.trail.Path())
	}
	for i := range n.Items {
		if n.Kind == tree.Map {
			d.trail.Field(n.Items[i].Key)
		} else {
			d.trail.Index(i)
		}
		d.markInvalid(&n.Items[i])
		d.trail.Pop()
	}
}

func (d *decoder) list(n *tree.Node, v reflect.Value, opts shape.Options) {
	v.Set(reflect.MakeSlice(v.Type(), len(n.Items), len(n.Items)))
	for i := range n.Items {
		d.trail.Index(i)
		d.value(&n.Items[i], v.Index(i), opts)
		d.trail.Pop()
	}
}

func (d *decoder) mapping(n *tree.Node, v reflect.Value, opts shape.Options) {
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(n.Items)))
	key, element := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	for i := range n.Items {
		item := &n.Items[i]
		if item.Kind == tree.Null && !takesNull(t.Elem()) {
			continue
		}
		if opts.Dotted {
			d.trail.Field(item.Key)
		} else {
			d.trail.Key(item.Key)
		}
		element.SetZero()
		if item.Kind != tree.Null || element.Kind() != reflect.Pointer {
			d.value(item, element, opts)
		}
		key.SetString(item.Key)
		v.SetMapIndex(key, element)
		d.trail.Pop()
	}
}

// takesNull reports whether null is a value of its own in a map of t, as it is in
// free-form data. Anywhere else it leaves the key out.
func takesNull(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer || t == reflect.TypeFor[json.RawMessage]()
}
