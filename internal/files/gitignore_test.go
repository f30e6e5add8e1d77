package files_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/internal/files"
)

func TestGitIgnoreAgreesWithGit(t *testing.T) {
	t.Chdir(t.TempDir())
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-c", "core.excludesFile=", "-c", "core.quotePath=false"}, args...)...).Output() //nolint:gosec // The test's own.
		require.NoError(t, err)
		return string(out)
	}
	git("init")
	for _, path := range []string{"a.yaml", "#b.yaml", "{a}.yaml", "d/a.yaml", "d/b.yaml", "d/d/a.yaml", "e/d/b.yaml", "e/a.yaml/c.yaml"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}
	for _, patterns := range []string{
		"a.yaml", "/a.yaml", "a.yaml/", "d", "/d/", "d/a.yaml", "*/a.yaml", "**/d/b.yaml", "d/**\n!d/b.yaml", "d/\n!d/b.yaml", "d/*\n!d/d", "e/**/b.yaml",
		"*\n!*/\n!b.yaml", "#b.yaml", `\#b.yaml`, "{a}.yaml", "[ab].yaml  \r\n", "[!a].yaml", "?.y*", "[", "d**",
	} {
		for _, file := range []string{".gitignore", "d/.gitignore"} {
			require.NoError(t, os.WriteFile(file, []byte(patterns), 0o600))
			ignore := files.GitIgnore{System: &files.System{}}
			skip := func(path string, isDir bool) string {
				return map[bool]string{true: "ignored"}[ignore.Ignores(path, isDir)]
			}
			var read []string
			for f := range (files.Walker{System: ignore.System, Skip: skip}).Walk([]string{"."}) {
				if f.Skipped == "" {
					read = append(read, f.Path)
				}
			}
			assert.ElementsMatch(t, strings.Fields(git("ls-files", "--others", "--exclude-standard", "*.yaml")), read, "%q in %s", patterns, file)
			require.NoError(t, os.Remove(file))
		}
	}
}
