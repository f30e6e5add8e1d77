package machinespec_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec"
)

// BenchmarkCheck is for profiling. The comparisons with other tools are in test/bench.
func BenchmarkCheck(b *testing.B) {
	asYAML, err := os.ReadFile("examples/manifests/cpms.yaml")
	require.NoError(b, err)
	asJSON, err := yaml.YAMLToJSON(asYAML)
	require.NoError(b, err)
	for name, data := range map[string][]byte{"YAML": asYAML, "JSON": asJSON} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				set, err := machinespec.Parse("set", data, machinespec.LoadOptions{})
				if err != nil || len(set.Check(machinespec.CheckOptions{}).Findings) > 0 {
					b.Fatal("the example must be valid", err)
				}
			}
		})
	}
}
