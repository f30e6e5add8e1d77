// Package kmetalchart knows what null means in the values of the kMetal operator's chart.
package kmetalchart

import (
	"encoding/json"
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
	kept, nulls := splitNulls(resolve(*file, withoutDefaults()), 0)
	result := decode.Node(&kept, values, decode.Options{Lenient: true})
	if !result.Unreadable {
		// This adds nil entries to the maps. What does not fit has been reported above.
		_ = json.Unmarshal(nulls.AppendJSON(nil), values)
	}
	return result
}

// splitNulls takes the null entries out of nodeSelector, resources.requests and
// resources.limits, since package decode reads no nil into a map of pointers.
func splitNulls(n tree.Node, depth int) (kept, nulls tree.Node) {
	kept, nulls = n, tree.Node{Key: n.Key, Kind: tree.Map}
	if n.Kind != tree.Map {
		return kept, nulls
	}
	isParent := depth == 0 || depth == 1 && n.Key == "resources"
	children := [][]string{{"nodeSelector", "resources"}, {"requests", "limits"}}
	kept.Items = nil
	for _, item := range n.Items {
		switch {
		case isParent && item.Kind == tree.Map && slices.Contains(children[depth], item.Key):
			rest, taken := splitNulls(item, depth+1)
			kept.Items, nulls.Items = append(kept.Items, rest), append(nulls.Items, taken)
		case !isParent && item.Kind == tree.Null:
			nulls.Items = append(nulls.Items, item)
		default:
			kept.Items = append(kept.Items, item)
		}
	}
	return kept, nulls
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
