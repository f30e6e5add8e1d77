//go:build linux

package bench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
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

// needingTheParser ends each set with a map in braces, which is the worst case
// for the short cut that reads plain block YAML: it gives up on the last line.
func needingTheParser(sets []string) []string {
	changed := make([]string, len(sets))
	for i, set := range sets {
		changed[i] = set + "status: {replicas: 3}\n"
	}
	return changed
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
