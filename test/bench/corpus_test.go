//go:build linux

package bench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec"
)

const corpusSize = 5000

// corpus returns n valid ControlPlaneMachineSets of about 2.5 KB, no two alike.
func corpus(tb testing.TB, n int) []string {
	tb.Helper()
	example, err := os.ReadFile("../../examples/manifests/cpms.yaml")
	require.NoError(tb, err)
	sets := make([]string, n)
	for i := range sets {
		sets[i] = strings.NewReplacer(
			"harbor-7xk2p", fmt.Sprintf("harbor-%05d", i),
			"nova-", fmt.Sprintf("nova%d-", i%97),
			"cinder-", fmt.Sprintf("cinder%d-", i%89),
			"diskSize: 100", fmt.Sprintf("diskSize: %d", 100+i%400),
		).Replace(string(example))
	}
	return sets
}

// styles are the ways in which people and tools write the same set.
var styles = []struct {
	name  string
	write func(testing.TB, string) string
}{
	{"Block", func(_ testing.TB, set string) string { return set }},
	{"FlowAndComments", func(_ testing.TB, set string) string {
		set = regexp.MustCompile(`- availabilityZone: (\S+)\n *rootVolume:\n *availabilityZone: (\S+)\n *volumeType: ssd`).
			ReplaceAllString(set, "- {availabilityZone: $1, rootVolume: {availabilityZone: $2, volumeType: ssd}} # one of three")
		return strings.Replace(set, "  name: cluster\n", "  # The only name that OpenShift takes.\n  name: cluster\n  finalizers: [example.com/a, example.com/b]\n", 1)
	}},
	{"CRLF", func(_ testing.TB, set string) string { return strings.ReplaceAll(set, "\n", "\r\n") }},
	{"JSON", func(tb testing.TB, set string) string {
		tb.Helper()
		return indentedJSON(tb, object(tb, set))
	}},
	{"ManagedFields", func(tb testing.TB, set string) string {
		tb.Helper()
		exported := object(tb, set)
		exported["metadata"].(map[string]any)["managedFields"] = managedFields("machine.openshift.io/v1", map[string]any{"spec": exported["spec"]})
		return asYAML(tb, exported)
	}},
}

func object(tb testing.TB, text string) (parsed map[string]any) {
	tb.Helper()
	require.NoError(tb, yaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

func indentedJSON(tb testing.TB, value any) string {
	tb.Helper()
	text, err := json.MarshalIndent(value, "", "    ")
	require.NoError(tb, err)
	return string(text) + "\n"
}

func asYAML(tb testing.TB, value any) string {
	tb.Helper()
	text, err := yaml.Marshal(value)
	require.NoError(tb, err)
	return string(text)
}

// managedFields says that one manager owns all of value, as the API server would.
func managedFields(apiVersion string, value map[string]any) []any {
	var owned func(any) map[string]any
	owned = func(value any) map[string]any {
		fields := map[string]any{}
		switch value := value.(type) {
		case map[string]any:
			fields["."] = map[string]any{}
			for key, inner := range value {
				fields["f:"+key] = owned(inner)
			}
		case []any:
			for _, item := range value {
				if entry, ok := item.(map[string]any); ok && entry["type"] != nil {
					fields[fmt.Sprintf(`k:{"type":%q}`, entry["type"])] = owned(entry)
				}
			}
		}
		return fields
	}
	return []any{map[string]any{
		"apiVersion": apiVersion, "fieldsType": "FieldsV1", "fieldsV1": owned(value), "manager": "kubectl", "operation": "Update", "time": "2026-01-31T09:00:00Z",
	}}
}

// exportedNodes returns a List as kubectl get writes it. Most of a Node is its images and managed fields.
func exportedNodes(n int) map[string]any {
	items := make([]any, n)
	for i := range items {
		name := fmt.Sprintf("worker-%05d", i)
		var conditions, images []any
		for _, condition := range []string{"MemoryPressure", "DiskPressure", "PIDPressure", "Ready"} {
			conditions = append(conditions, map[string]any{
				"type": condition, "status": map[bool]string{true: "True", false: "False"}[condition == "Ready"], "reason": "Kubelet" + condition,
				"lastHeartbeatTime": "2026-01-31T09:00:00Z", "lastTransitionTime": "2026-01-01T09:00:00Z",
				"message": "kubelet is posting its status, and this sentence is long enough for kubectl to fold it in two",
			})
		}
		for image := range 45 {
			repository := fmt.Sprintf("registry.example.org/team-%d/service-%d", image%7, image)
			images = append(images, map[string]any{"names": []any{fmt.Sprintf("%s@sha256:%064x", repository, i*image), repository + ":v1.2.3"}, "sizeBytes": 1e8 + image})
		}
		labels := map[string]any{"kubernetes.io/hostname": name, "kubernetes.io/os": "linux", "topology.kubernetes.io/zone": fmt.Sprint("zone-", i%3)}
		node := map[string]any{
			"spec": map[string]any{"podCIDR": fmt.Sprintf("10.%d.%d.0/24", 128+i/256, i%256), "providerID": "example://" + name},
			"status": map[string]any{
				"addresses":  []any{map[string]any{"type": "InternalIP", "address": fmt.Sprintf("172.20.%d.%d", i/250, 1+i%250)}},
				"capacity":   map[string]any{"cpu": "16", "memory": "65842080Ki", "pods": "110"},
				"conditions": conditions, "images": images, "nodeInfo": map[string]any{"kernelVersion": "6.8.0", "kubeletVersion": "v1.34.3"},
			},
		}
		node["metadata"] = map[string]any{"name": name, "labels": labels, "managedFields": managedFields("v1", node)}
		node["apiVersion"], node["kind"] = "v1", "Node"
		items[i] = node
	}
	return map[string]any{"apiVersion": "v1", "kind": "List", "items": items, "metadata": map[string]any{"resourceVersion": ""}}
}

func writeFolder(tb testing.TB, sets []string) string {
	tb.Helper()
	dir := tb.TempDir()
	for i, set := range sets {
		require.NoError(tb, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%05d.yaml", i)), []byte(set), 0o600))
	}
	return dir
}

func writeFile(tb testing.TB, sets []string) string {
	tb.Helper()
	return filepath.Join(writeFolder(tb, []string{strings.Join(sets, "---\n")}), "00000.yaml")
}

// schemaLocation writes the schema for kubeconform: that of the upstream CRD, as its
// users would make it, or ours if MACHINESPEC_CRDS names no folder.
func schemaLocation(tb testing.TB) string {
	tb.Helper()
	schema, err := machinespec.Schema("ControlPlaneMachineSet")
	require.NoError(tb, err)
	if crds := os.Getenv("MACHINESPEC_CRDS"); crds != "" {
		schema = upstreamSchema(tb, filepath.Join(crds, "machine.openshift.io_controlplanemachinesets.yaml"))
	}
	dir := tb.TempDir()
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "controlplanemachineset.json"), schema, 0o600))
	return filepath.Join(dir, "{{.ResourceKind}}.json")
}

func upstreamSchema(tb testing.TB, path string) []byte {
	tb.Helper()
	var crd struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema map[string]any }
			}
		}
	}
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	require.NoError(tb, yaml.Unmarshal(data, &crd))
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	closeObjects(root)
	schema, err := json.Marshal(root)
	require.NoError(tb, err)
	return schema
}

func closeObjects(schema map[string]any) {
	if items, ok := schema["items"].(map[string]any); ok {
		closeObjects(items)
	}
	properties, ok := schema["properties"].(map[string]any)
	if !ok {
		return
	}
	schema["additionalProperties"] = false
	for _, property := range properties {
		closeObjects(property.(map[string]any))
	}
}
