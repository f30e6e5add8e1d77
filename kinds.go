package machinespec

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/tree"
)

// table has one row for each document package.
var table = sync.OnceValue(func() []row {
	return []row{machineClassRow(), cpmsRow(), disruptionRow(), installerRow(), kmetalRow()}
})

// row is all that this package knows of a document package.
type row struct {
	rules []finding.Rule
	kinds []kind
	// together, if set, finds what only the whole cluster shows. Each of its
	// findings names its object.
	together func(*Set) finding.List
}

// kind ties documents to a Go type. Several rows may read one Kubernetes kind, each
// into a type of its own.
type kind struct {
	Kind
	gvk   schema.GroupVersionKind
	scope fields.Scope
	// onlyRead kinds are related objects: they have no rules and no schema.
	onlyRead bool
	decode   func(*tree.Node) (any, decode.Result)
	foreign  func(*tree.Node) bool
	validate func(value any, cluster *Set) finding.List
	update   func(value, old any) finding.List
}

// hooks are the functions of a checked kind.
type hooks[T any] struct {
	validate func(value *T, cluster *Set) finding.List
	// update, if set, runs when CheckOptions.Previous holds the object.
	update func(value, old *T) finding.List
	// foreign, if set, picks out documents of the kind that are someone else's.
	foreign func(*tree.Node) bool
}

// checked declares a Kubernetes kind that has rules and a schema.
func checked[T any](gvk schema.GroupVersionKind, scope fields.Scope, h hooks[T]) kind {
	k := kindless(gvk.Kind, decode.Options{}, h)
	k.gvk, k.scope, k.APIVersion = gvk, scope, gvk.GroupVersion().String()
	return k
}

// read declares a Kubernetes kind that other kinds' rules consult, in any version.
func read[T any](apiVersion, name string, scope fields.Scope) kind {
	k := kindless(name, decode.Options{Open: true}, hooks[T]{})
	k.gvk, k.scope, k.APIVersion, k.onlyRead = schema.FromAPIVersionAndKind(apiVersion, name), scope, apiVersion, true
	return k
}

// kindless declares a document that does not say what it is. It has a schema, and
// if it has a validate hook, LoadOptions.As can name it.
func kindless[T any](name string, opts decode.Options, h hooks[T]) kind {
	k := kind{Kind: Kind{Name: name, Type: reflect.TypeFor[T]()}, foreign: h.foreign}
	k.decode = func(n *tree.Node) (any, decode.Result) {
		value := new(T)
		return value, decode.Node(n, value, opts)
	}
	if h.validate != nil {
		k.validate = func(value any, cluster *Set) finding.List { return h.validate(value.(*T), cluster) }
	}
	if h.update != nil {
		k.update = func(value, old any) finding.List { return h.update(value.(*T), old.(*T)) }
	}
	return k
}

// Kind is a sort of document that has a schema.
type Kind struct {
	// Name is the Kubernetes kind, or a name such as "kmetal-values" for a document
	// that has none.
	Name string
	// APIVersion is "" for a document that has none.
	APIVersion string
	// Type is the struct that holds such a document.
	Type reflect.Type
}

// Kinds returns every sort of document that has a schema.
func Kinds() []Kind {
	var kinds []Kind
	for _, r := range table() {
		for _, k := range r.kinds {
			if !k.onlyRead {
				kinds = append(kinds, k.Kind)
			}
		}
	}
	return kinds
}

// Rules returns every rule of every package, sorted by ID.
func Rules() []finding.Rule {
	all := rules.All()
	for _, r := range table() {
		all = append(all, r.rules...)
	}
	slices.SortFunc(all, func(a, b finding.Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
}
