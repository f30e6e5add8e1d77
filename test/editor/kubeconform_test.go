package editor_test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yannh/kubeconform/pkg/validator"
)

// kubeconformVerdicts runs kubeconform with the flags of a command in the docs, and
// returns its verdict on each kind.
func kubeconformVerdicts(t *testing.T, command []string, text string) map[string]validator.Status {
	t.Helper()
	// With a location given, kubeconform leaves its default, a download, alone.
	v, err := validator.New([]string{filepath.Join(workspace(t), command[1])}, validator.Opts{
		Strict:               strings.Contains(command[0], "-strict"),
		IgnoreMissingSchemas: strings.Contains(command[0], "-ignore-missing-schemas"),
	})
	require.NoError(t, err)
	verdicts := map[string]validator.Status{}
	for _, result := range v.Validate("all.yaml", io.NopCloser(strings.NewReader(text))) {
		signature, err := result.Resource.Signature()
		require.NoError(t, err)
		if verdicts[signature.Kind] != validator.Invalid {
			verdicts[signature.Kind] = result.Status
		}
	}
	return verdicts
}

func TestKubeconform(t *testing.T) {
	page, err := os.ReadFile("../../docs/editors.md")
	require.NoError(t, err)
	commands := regexp.MustCompile(`(?m)^kubeconform .*-schema-location '?([^' ]+).*$`).FindAllStringSubmatch(string(page), -1)
	require.Len(t, commands, 2)

	for i, secret := range []validator.Status{validator.Skipped, validator.Valid} {
		want := map[string]validator.Status{
			"Secret": secret, "MachineClass": validator.Valid, "ControlPlaneMachineSet": validator.Valid,
			"MachineDisruptionBudget": validator.Valid, "Disruption": validator.Valid, "KMetal": validator.Valid,
		}
		assert.Equal(t, want, kubeconformVerdicts(t, commands[i], mixedFile(t)), commands[i][0])

		broken := edit(t, edit(t, mixedFile(t), "platform: OpenStack", "platform: AWS"), "size: 80", "sizeGB: 80")
		want["ControlPlaneMachineSet"], want["MachineClass"] = validator.Invalid, validator.Invalid
		assert.Equal(t, want, kubeconformVerdicts(t, commands[i], broken), commands[i][0])
	}
}
