package decode

import (
	"net/netip"
	"reflect"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/tree"
)

// mismatch says that n is no value of type t.
func (d *decoder) mismatch(n *tree.Node, t reflect.Type, opts shape.Options) finding.Finding {
	// Text in place of an object may be that object in quotes, secrets and all.
	container := !shape.Opaque(t) && (t.Kind() == reflect.Struct || t.Kind() == reflect.Map || t.Kind() == reflect.Slice)
	quote := !opts.Secret && !container && secrets.Quote(d.trail.Subject(), n.Text)[0] == '"'
	f := rules.Type.At(d.trail.Path(), "%s is %s, but must be %s", d.trail.Subject(), describeNode(n, quote), describeType(t))

	takesText := t.Kind() == reflect.String || t == reflect.TypeFor[resource.Quantity]() && n.Kind == tree.Float
	isScalar := n.Kind == tree.Bool || n.Kind == tree.Int || n.Kind == tree.Float
	switch {
	case takesText && isScalar && quote:
		return f.WithHint("put it in quotes: %q", n.Text)
	case takesText && isScalar:
		return f.WithHint("put it in quotes")
	case n.Kind == tree.String && fitsUnquoted(n.Text, t):
		return f.WithHint("remove the quotes")
	case container && t.Kind() == reflect.Slice && n.Kind != tree.Null:
		return f.WithHint(`start each item with "- ", or write the items in [brackets]`)
	}
	return f
}

func fitsUnquoted(text string, t reflect.Type) bool {
	if t.Kind() == reflect.Bool {
		return text == "true" || text == "false"
	}
	_, err := strconv.Atoi(text)
	return err == nil && reflect.Zero(t).CanInt()
}

func describeNode(n *tree.Node, quote bool) string {
	var noun, value string
	switch n.Kind {
	case tree.Map:
		return "a map"
	case tree.List:
		return "a list"
	case tree.String:
		noun, value = "string", strconv.Quote(n.Text)
	case tree.Bool:
		noun, value = "boolean", n.Text
	case tree.Int, tree.Float:
		noun, value = "number", n.Text
	default:
		return "null"
	}
	if quote {
		return "the " + noun + " " + value
	}
	return "a " + noun
}

func describeType(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[time.Time]():
		return "an RFC 3339 time such as 2026-01-31T09:00:00Z"
	case reflect.TypeFor[metav1.Duration]():
		return "a duration such as 90s or 2m"
	case reflect.TypeFor[resource.Quantity]():
		return "a quantity such as 2, 500m or 8Gi"
	case reflect.TypeFor[intstr.IntOrString]():
		return "an integer or a string"
	case reflect.TypeFor[netip.Addr]():
		return "an IP address"
	case reflect.TypeFor[netip.Prefix]():
		return "an address with a prefix length, such as 10.0.0.0/24"
	case reflect.TypeFor[[]byte]():
		return "base64 text"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "a map"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt() || zero.CanUint():
		return "an integer"
	case zero.CanFloat():
		return "a number"
	}
	return "a string"
}
