// Package importing_test uses the module as others do: it fetches it, builds against
// it and installs its command. It needs git, and the root module's dependencies in the
// module cache, where it puts any that are missing.
package importing_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/machinespec/machinespec"

// shell runs programs in a folder, with settings on top of the test's environment.
type shell struct {
	dir string
	env []string
}

// checkout is a shell at the repository's root. With -trimpath a package has the same
// key in the build cache wherever its source lies, so each is compiled only once.
func checkout(t *testing.T) shell {
	t.Helper()
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	return shell{root, []string{"GOFLAGS=-trimpath -buildvcs=false", "GOWORK=off", "CGO_ENABLED=0"}}
}

func (s shell) in(dir string) shell { return shell{dir, s.env} }

func (s shell) with(env ...string) shell { return shell{s.dir, slices.Concat(s.env, env)} }

// run returns the standard output of a program that must succeed.
func (s shell) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...) //nolint:gosec // The tests choose the programs.
	// A git hook that runs the tests sets variables that point to its own repository.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, slices.Concat(inherited, s.env), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", cmd, &stderr)
	return strings.TrimSpace(string(output))
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, content, 0o600))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}
