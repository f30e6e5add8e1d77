package cpms

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"

	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/trail"
	"github.com/machinespec/machinespec/internal/tree"
)

// Change is one field in which a Machine differs from what the set wants.
//
// +kubebuilder:object:generate=false
type Change struct {
	// Path starts at the provider spec, as in "rootVolume.diskSize".
	Path string `json:"path"`
	// Old and New are JSON, or nil where the field is absent.
	Old json.RawMessage `json:"old"`
	New json.RawMessage `json:"new"`
}

// desired returns the provider spec of a new Machine in a domain, which may be nil.
func (s *providerSpec) desired(domain *Domain) *providerSpec {
	root := valueOr(domain, Domain{}).inject(s.root)
	if s.platform.name == OpenStack {
		dropEmpty(root, reflect.TypeFor[OpenStackProviderSpec]())
	}
	return specOf(root, nil)
}

// dropEmpty removes the empty lists and maps that the operator's types leave out when
// written. A Machine that kept one would differ from its template for good.
func dropEmpty(n *tree.Node, t reflect.Type) {
	switch {
	case shape.Opaque(t):
	case t.Kind() == reflect.Pointer:
		dropEmpty(n, t.Elem())
	case t.Kind() == reflect.Slice:
		for i := range n.Items {
			dropEmpty(&n.Items[i], t.Elem())
		}
	case t.Kind() == reflect.Struct:
		for _, f := range shape.Of(t).Fields {
			isCollection := f.Type.Kind() == reflect.Slice || f.Type.Kind() == reflect.Map
			switch item := lookup(n, f.Name); {
			case item == nil:
			case isCollection && len(item.Items) == 0:
				remove(n, []string{f.Name})
			default:
				dropEmpty(item, f.Type)
			}
		}
	}
}

// comparable returns the spec without what the operator ignores. That is exact for
// OpenStack, whose type is modelled in full, and for generic specs, where all counts.
func (s *providerSpec) comparable() *tree.Node {
	switch {
	case s.platform == &generic:
		return s.root
	case s.platform.name == OpenStack:
		return treeOf(s.openStack())
	}
	root := clone(s.root)
	remove(root, s.platform.bootImage)
	if template := lookup(root, "template"); s.platform.name == VSphere && template != nil && template.Text != "" {
		template.Text = path.Base(template.Text)
	}
	dropZeros(root)
	return root
}

// dropZeros removes the keys whose values a Go struct would not tell from absent.
func dropZeros(n *tree.Node) {
	for i := range n.Items {
		dropZeros(&n.Items[i])
	}
	if n.Kind != tree.Map {
		return
	}
	n.Items = slices.DeleteFunc(n.Items, func(item tree.Node) bool {
		switch {
		case isContainer(&item):
			return len(item.Items) == 0
		case item.Kind == tree.String:
			return item.Text == ""
		}
		return slices.Contains([]string{"null", "false", "0"}, item.Literal())
	})
}

// differ collects the changes between two comparable specs.
type differ struct {
	// exact tells a number from the string that spells it.
	exact       bool
	showSecrets bool
	trail       trail.Trail
	changes     []Change
}

// compare takes nil for a value that is absent.
func (d *differ) compare(old, wanted *tree.Node, secret bool) {
	switch {
	case old == nil || wanted == nil || isContainer(old) != isContainer(wanted):
	case old.Kind == tree.Map && wanted.Kind == tree.Map:
		d.compareMaps(old, wanted, secret)
		return
	case old.Kind == tree.List && wanted.Kind == tree.List:
		for i := range max(len(old.Items), len(wanted.Items)) {
			d.trail.Index(i)
			d.compare(itemAt(old, i), itemAt(wanted, i), secret)
			d.trail.Pop()
		}
		return
	case !isContainer(old) && scalarText(old) == scalarText(wanted) && (!d.exact || old.Kind == wanted.Kind):
		return
	}
	d.changes = append(d.changes, Change{Path: d.trail.Path().String(), Old: d.show(old, secret), New: d.show(wanted, secret)})
}

func (d *differ) compareMaps(old, wanted *tree.Node, secret bool) {
	pairs := map[string][2]*tree.Node{}
	var keys []string
	for side, n := range []*tree.Node{old, wanted} {
		for i := range n.Items {
			item := &n.Items[i]
			pair := pairs[item.Key]
			pair[side] = item
			pairs[item.Key], keys = pair, append(keys, item.Key)
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		d.trail.Field(key)
		pair := pairs[key]
		d.compare(pair[0], pair[1], secret || holdsSecret(pair[0]) || holdsSecret(pair[1]))
		d.trail.Pop()
	}
}

func itemAt(list *tree.Node, i int) *tree.Node {
	if i >= len(list.Items) {
		return nil
	}
	return &list.Items[i]
}

func (d *differ) show(n *tree.Node, secret bool) json.RawMessage {
	if n == nil {
		return nil
	}
	if !d.showSecrets {
		n = clone(n)
		mask(n, secret)
	}
	return n.AppendJSON(nil)
}
