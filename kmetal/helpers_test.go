package kmetal_test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/testkit"
	"github.com/machinespec/machinespec/kmetal"
)

// Abbreviations for the paths in edits and in expected findings.
var longPaths = strings.NewReplacer(
	"OVN.", "networking.kubeOVN.",
	"NET0.", "networking.providerNetworks[0].", "NET1.", "networking.providerNetworks[1].",
	"SUB0.", "networking.providerNetworks[0].subnets[0].", "SUB1.", "networking.providerNetworks[1].subnets[0].",
	"TENANTS", "networking.loadBalancer.tenantControlPlanes.addresses", "MGMT", "networking.loadBalancer.management.addresses",
	"CC.", "clusterClass.values.", "MT.", "multiTenancy.",
)

var exampleJSON = sync.OnceValues(func() ([]byte, error) {
	data, err := os.ReadFile("../examples/manifests/kmetal.yaml")
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(data)
})

// edited returns the example's JSON after edits, which are "PATH = YAML" separated by
// semicolons. Paths start in spec, and null leaves a field out.
func edited(t require.TestingT, edits string) []byte {
	data, err := exampleJSON()
	require.NoError(t, err)
	var document any
	require.NoError(t, json.Unmarshal(data, &document))
	for edit := range strings.SplitSeq(edits, ";") {
		path, text, ok := strings.Cut(strings.TrimSpace(edit), " = ")
		if !ok {
			require.Empty(t, path)
			continue
		}
		var value any
		require.NoError(t, yaml.Unmarshal([]byte(text), &value), text)
		steps := strings.FieldsFunc("spec."+longPaths.Replace(path), func(r rune) bool { return strings.ContainsRune(".[]", r) })
		document = withValue(document, steps, value)
	}
	data, err = json.Marshal(document)
	require.NoError(t, err)
	return data
}

func withValue(node any, steps []string, value any) any {
	if len(steps) == 0 {
		return value
	}
	if i, err := strconv.Atoi(steps[0]); err == nil {
		list, _ := node.([]any)
		for len(list) <= i {
			list = append(list, nil)
		}
		list[i] = withValue(list[i], steps[1:], value)
		return list
	}
	object, ok := node.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	object[steps[0]] = withValue(object[steps[0]], steps[1:], value)
	return object
}

func platformWith(t require.TestingT, edits string) *kmetal.KMetal {
	platform, _ := kmetal.Parse(edited(t, edits))
	require.NotNil(t, platform)
	return platform
}

// cluster returns the example's related objects. Nodes are rack1-cp, then rack1-a to rack1-c.
func cluster(t require.TestingT) kmetal.Related {
	data, err := os.ReadFile("../examples/kmetal/cluster.yaml")
	require.NoError(t, err)
	var related kmetal.Related
	for document := range strings.SplitSeq(string(data), "---\n") {
		collect(t, document, "Node", &related.Nodes)
		collect(t, document, "StorageClass", &related.StorageClasses)
		collect(t, document, "VolumeSnapshotClass", &related.VolumeSnapshotClasses)
		collect(t, document, "Tenant", &related.Tenants)
		collect(t, document, "Secret", &related.Secrets)
	}
	return related
}

func collect[T any](t require.TestingT, document, kind string, into *[]T) {
	if strings.Contains(document, "\nkind: "+kind+"\n") {
		var object T
		require.NoError(t, yaml.Unmarshal([]byte(document), &object))
		*into = append(*into, object)
	}
}

// places writes findings as tables do: "rule path; ...", with no "kmetal/" and no "spec.".
func places(findings finding.List) string {
	return strings.NewReplacer("kmetal/", "", " spec.", " ").Replace(strings.Join(testkit.Places(findings), "; "))
}

// copies returns a YAML list of n items, each with its index in place of #.
func copies(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
