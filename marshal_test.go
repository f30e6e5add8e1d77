package machinespec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/kmetal"
)

func TestMarshalYAMLAddsTheKindAndNothingElse(t *testing.T) {
	budget := disruption.MachineDisruptionBudget{}
	budget.Name, budget.Labels = "on", map[string]string{"version": "1.10"}
	text, err := machinespec.MarshalYAML(budget, &kmetal.KMetal{}, map[string]any{"kept": nil})
	require.NoError(t, err)
	assert.Equal(t, `apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  labels:
    version: "1.10"
  name: "on"
spec: {}
---
apiVersion: clastix.io/v1
kind: KMetal
---
kept: null
`, string(text))

	_, err = machinespec.MarshalYAML(func() {})
	assert.Error(t, err)
}
