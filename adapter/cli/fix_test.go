package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKilledFixLeavesEveryFileWhole(t *testing.T) {
	const files = 300
	text := func(i int, limit string) string {
		return fmt.Sprintf("apiVersion: liken.sh/v1alpha1\nkind: MachineDisruptionBudget\nmetadata: {name: b%d}\nspec: {maxUnavailable: %s}\n", i, limit) +
			strings.Repeat("# Padding, so that a write takes a while.\n", 200)
	}
	dir := t.TempDir()
	path := func(i int) string { return filepath.Join(dir, fmt.Sprintf("%03d.yaml", i)) }
	for i := range files {
		require.NoError(t, os.WriteFile(path(i), []byte(text(i, `"1"`)), 0o600))
	}
	cmd := exec.Command("machinespec", "check", "--fix", dir) //nolint:gosec // The test's own folder.
	require.NoError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for readText(t, path(0)) != text(0, "1") {
		require.Empty(t, ended, "it ended before it wrote anything")
	}
	_ = cmd.Process.Kill() // On a very fast disk it may be done.
	t.Log(<-ended)
	for i := range files {
		assert.Contains(t, []string{text(i, `"1"`), text(i, "1")}, readText(t, path(i)))
	}
	output, status := runIn(dir, "check", "--fix", ".")
	assert.Zero(t, status, output)
	assert.Contains(t, output, fmt.Sprintf("%d documents in %[1]d files", files), "a file that was left behind is read")
}
