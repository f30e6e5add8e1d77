// Package kmetalchart knows what null means in the values of the kMetal operator's chart.
package kmetalchart

import (
	"slices"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/tree"
)

// ControlPlaneLabel is the key of the chart's default node selector and toleration.
const ControlPlaneLabel = "node-role.kubernetes.io/control-plane"

// Decode fills values from a values file, which it leaves alone.
//
// To Helm, null differs from a key left out; to a Go struct it does not. So each null
// that removes a default is read as the explicit value with the same effect.
func Decode[T any](file *tree.Node, values *T) decode.Result {
	resolved := tree.Node{Kind: tree.Map} // A file that is null as a whole sets nothing.
	if file.Kind != tree.Null {
		resolved = resolve(*file, withoutDefaults())
	}
	return decode.Node(&resolved, values, decode.Options{Lenient: true})
}

// withoutDefaults is what the chart's templates see when every default is removed.
func withoutDefaults() *tree.Node {
	off := func(key string) tree.Node { return tree.Node{Key: key, Kind: tree.Bool, Text: "false"} }
	null := func(key string) tree.Node { return tree.Node{Key: key, Kind: tree.Null, Text: "null"} }
	empty := func(key string) tree.Node { return tree.Node{Key: key, Kind: tree.List} }
	block := func(key string, items ...tree.Node) tree.Node {
		return tree.Node{Key: key, Kind: tree.Map, Items: items}
	}
	return new(block("",
		block("nodeSelector", null(ControlPlaneLabel)),
		block("resources", block("requests", null("cpu"), null("memory")), block("limits", null("memory"))),
		empty("tolerations"),
		block("leaderElection", off("enabled")),
		block("kmetal", off("keepOnUninstall")),
		block("crds", off("install")),
		block("rbac", off("create")),
		block("serviceAccount", off("create")),
		block("podSecurityContext", off("runAsNonRoot")),
		block("securityContext", off("readOnlyRootFilesystem"), block("capabilities", empty("drop"))),
	))
}

func resolve(n tree.Node, removed *tree.Node) tree.Node {
	switch {
	case removed == nil:
	case n.Kind == tree.Null:
		n.Kind, n.Text, n.Items = removed.Kind, removed.Text, removed.Items
	case n.Kind == tree.Map:
		n.Items = slices.Clone(n.Items)
		for i, item := range n.Items {
			n.Items[i] = resolve(item, removed.Get(item.Key))
		}
	}
	return n
}
