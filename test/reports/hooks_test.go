package reports_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
)

// Each hook runs as pre-commit would run it: its entry, and then, unless it says otherwise, the files.
func TestPreCommitHooks(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(repository, ".pre-commit-hooks.yaml"))
	require.NoError(t, err)
	var hooks []struct {
		ID            string `json:"id"`
		Entry         string `json:"entry"`
		Files         string `json:"files"`
		PassFilenames *bool  `json:"pass_filenames"`
	}
	require.Empty(t, decode.Document(source.ParseOne(text), &hooks, decode.Options{Open: true}).Findings)

	files := map[string]struct{ good, bad string }{
		"machinespec":               {"examples/manifests/cpms.yaml", "examples/mistakes/cpms.yaml"},
		"machinespec-kmetal-values": {"examples/kmetal/values.yaml", "examples/mistakes/kmetal-values.yaml"},
	}
	require.Len(t, hooks, len(files))
	for _, hook := range hooks {
		t.Run(hook.ID, func(t *testing.T) {
			words, c := strings.Fields(hook.Entry), files[hook.ID]
			require.Equal(t, "machinespec", words[0])
			assert.Regexp(t, hook.Files, c.bad)
			assert.NotRegexp(t, hook.Files, "README.md")

			dir := t.TempDir()
			for want, example := range []string{c.good, c.bad} {
				text, err := os.ReadFile(filepath.Join(repository, example))
				require.NoError(t, err)
				require.NoError(t, os.WriteFile(filepath.Join(dir, "file.yaml"), text, 0o600))
				args := words[1:]
				if hook.PassFilenames == nil {
					args = slices.Concat(args, []string{"file.yaml"})
				}
				output, status := run(t, dir, args...)
				assert.Equal(t, want, status, "%s", output)
			}
		})
	}
}
