package apiserver

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// object is a document as free-form JSON, which lets a test break it in any way.
type object = map[string]any

const machineTemplate = "machines_v1beta1_machine_openshift_io"

func readObject(t *testing.T, path string) object {
	t.Helper()
	var o object
	require.NoError(t, yaml.Unmarshal([]byte(read(t, path)), &o))
	return o
}

func encode(t *testing.T, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// validSets returns a ControlPlaneMachineSet for each platform.
func validSets(t *testing.T) map[string]object {
	t.Helper()
	sets := map[string]object{}
	for platform, parts := range readObject(t, "testdata/platforms.yaml") {
		set, parts := readObject(t, "testdata/set.yaml"), parts.(object)
		require.NoError(t, unstructured.SetNestedField(set, parts["failureDomains"], "spec", "template", machineTemplate, "failureDomains"))
		require.NoError(t, unstructured.SetNestedField(set, parts["value"], "spec", "template", machineTemplate, "spec", "providerSpec", "value"))
		sets[platform] = set
	}
	return sets
}

// overlay merges the maps of top into base. Any other value of top replaces base's.
func overlay(base, top object) {
	for key, value := range top {
		below, isMap := base[key].(object)
		if above, ok := value.(object); ok && isMap {
			overlay(below, above)
		} else {
			base[key] = value
		}
	}
}
