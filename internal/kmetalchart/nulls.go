// Package kmetalchart knows what null means in the values of the kMetal operator's chart.
package kmetalchart

import (
	"slices"

	"github.com/machinespec/machinespec/internal/tree"
)

// ControlPlaneLabel is the key of the chart's default node selector and toleration.
const ControlPlaneLabel = "node-role.kubernetes.io/control-plane"

// ResolveNulls returns the values with each null that removes a default replaced by the
// explicit value of the same effect. To Helm, null differs from a key left out; to a
// Go struct it does not. The argument is left alone.
func ResolveNulls(values *tree.Node) *tree.Node {
	return new(resolve(*values, withoutDefaults()))
}

// withoutDefaults is what the chart's templates see when every default is removed.
func withoutDefaults() *tree.Node {
	off := func(key string) tree.Node { return tree.Node{Key: key, Kind: tree.Bool, Text: "false"} }
	empty := func(key string) tree.Node { return tree.Node{Key: key, Kind: tree.List} }
	block := func(key string, items ...tree.Node) tree.Node {
		return tree.Node{Key: key, Kind: tree.Map, Items: items}
	}
	return new(block("",
		block("nodeSelector", tree.Node{Key: ControlPlaneLabel, Kind: tree.Null, Text: "null"}),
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
