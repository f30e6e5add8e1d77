package cpms

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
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
func dropEmpty(n *source.Node, t reflect.Type) {
	switch {
	case decode.TypeOf(t).Opaque:
	case t.Kind() == reflect.Pointer:
		dropEmpty(n, t.Elem())
	case t.Kind() == reflect.Slice:
		for i := range n.Items {
			dropEmpty(&n.Items[i], t.Elem())
		}
	case t.Kind() == reflect.Struct:
		for _, f := range decode.TypeOf(t).Fields {
			isCollection := f.Type.Kind == reflect.Slice || f.Type.Kind == reflect.Map
			switch item := lookup(n, f.Name); {
			case item == nil:
			case isCollection && len(item.Items) == 0:
				remove(n, []string{f.Name})
			default:
				dropEmpty(item, f.Type.Go)
			}
		}
	}
}

// comparable returns the spec without what the operator ignores. That is exact for
// OpenStack, whose type is modelled in full, and for generic specs, where all counts.
func (s *providerSpec) comparable() *source.Node {
	switch {
	case s.platform == &generic:
		return s.root
	case s.platform.name == OpenStack:
		return treeOf(s.openStack())
	}
	root := s.root.Clone()
	remove(root, s.platform.bootImage)
	if template := lookup(root, "template"); s.platform.name == VSphere && template != nil && template.Text != "" {
		template.Text = path.Base(template.Text)
	}
	dropZeros(root)
	root.Walk(new(source.Trail), func(n *source.Node) bool {
		if n.Kind == source.Int && n.Key == "zone" {
			n.Kind = source.String
		}
		return true
	})
	return root
}

// dropZeros removes the keys whose values a Go struct would not tell from absent.
func dropZeros(n *source.Node) {
	for i := range n.Items {
		dropZeros(&n.Items[i])
	}
	if n.Kind != source.Map {
		return
	}
	n.Items = slices.DeleteFunc(n.Items, func(item source.Node) bool {
		switch {
		case item.IsCollection():
			return len(item.Items) == 0
		case item.Kind == source.String:
			return item.Text == ""
		}
		return slices.Contains([]string{"null", "false", "0"}, item.Literal())
	})
}
