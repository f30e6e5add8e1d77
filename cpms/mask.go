package cpms

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/tree"
)

// Masked returns a copy for showing to people, with "(hidden)" for the values whose
// keys end in userData, token or password. The provider specs of OpenShift's own
// platforms only name Secrets, and stay as they are. One that is no JSON object is dropped.
func (p ProviderSpec) Masked() ProviderSpec {
	spec, _ := p.read(nil)
	if spec == nil {
		return ProviderSpec{}
	}
	mask(spec.root, false)
	return ProviderSpec{Value: &runtime.RawExtension{Raw: spec.root.AppendJSON(nil)}}
}

func mask(n *tree.Node, secret bool) {
	if secret {
		*n = tree.Node{Key: n.Key, Kind: tree.String, Text: "(hidden)"}
	}
	for i := range n.Items {
		mask(&n.Items[i], holdsSecret(&n.Items[i]))
	}
}

var secretSuffixes = []string{"userdata", "token", "password", "lastappliedconfiguration"}

// holdsSecret reports whether an entry, which may be nil, is a secret itself, rather
// than the name of a Secret.
func holdsSecret(entry *tree.Node) bool {
	if entry == nil || entry.Kind == tree.Null {
		return false
	}
	key := spelling.Fold(entry.Key)
	isReference := entry.Kind == tree.Map && !slices.ContainsFunc(entry.Items, func(item tree.Node) bool { return item.Key != "name" && item.Key != "namespace" })
	return !isReference && slices.ContainsFunc(secretSuffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) })
}
