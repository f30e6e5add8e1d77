package importing_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// version is one that no release will have.
const version = "v0.0.1-importing.test"

func TestAnotherModuleCanFetchAndUseIt(t *testing.T) {
	root := checkout(t)
	root.run(t, "go", "mod", "download")
	realCache := root.run(t, "go", "env", "GOMODCACHE")
	dependencies := fileURL(filepath.Join(realCache, "cache", "download"))

	sums := map[string]bool{}
	for _, source := range []struct {
		name    string
		publish func(t *testing.T, tree shell, dependencies string) (env []string)
	}{{"from a module zip", publishZip}, {"from a git URL", publishGit}} {
		t.Run(source.name, func(t *testing.T) {
			// A module cache of its own keeps one source from standing in for the other.
			user := root.in(t.TempDir()).
				with("GOMODCACHE="+t.TempDir(), "GOFLAGS=-trimpath -buildvcs=false -modcacherw", "GOSUMDB=off", "GOTOOLCHAIN=local").
				with(source.publish(t, copyWorkingTree(t, root), dependencies)...)
			assertProgramRuns(t, user, root.dir)
			assertFuzzTestRuns(t, user)
			assertCommandInstalls(t, user, root.dir)
			sums[user.run(t, "go", "list", "-m", "-f", "{{.Sum}}", modulePath)] = true
		})
	}
	assert.Len(t, sums, 1, "both sources must give the same module")
	assert.NoDirExists(t, filepath.Join(realCache, modulePath+"@"+version))
	assert.NoFileExists(t, filepath.Join(realCache, "cache", "download", modulePath, "@v", version+".mod"))
}

func assertProgramRuns(t *testing.T, user shell, root string) {
	t.Helper()
	write(t, filepath.Join(user.dir, "main.go"), read(t, "testdata/program/main.go"))
	user.run(t, "go", "mod", "init", "example.com/program")
	user.run(t, "go", "get", modulePath+"@"+version)
	output := user.run(t, "go", "run", ".", filepath.Join(root, "examples/mistakes/machineclass.yaml"))
	assert.Contains(t, output, "class batch-workers")
	assert.Contains(t, output, "9 field/format providerSpec.region")
}

// assertFuzzTestRuns runs the seeds, in the module that assertProgramRuns made.
func assertFuzzTestRuns(t *testing.T, user shell) {
	t.Helper()
	write(t, filepath.Join(user.dir, "fuzz_test.go"), read(t, "testdata/program/fuzz_test.go"))
	assert.Contains(t, user.run(t, "go", "test", "-v", "."), "--- PASS: FuzzRollout/seed#32")
}

func assertCommandInstalls(t *testing.T, user shell, root string) {
	t.Helper()
	user = user.in(t.TempDir())
	user.with("GOBIN="+user.dir).run(t, "go", "install", modulePath+"/cmd/machinespec@"+version)
	command := filepath.Join(user.dir, "machinespec")
	assert.Equal(t, "machinespec "+version, user.run(t, command, "version"))
	assertChecksAndPlansTheExample(t, user.in(root), command)
	assert.Contains(t, user.run(t, command, "schema", "MachineClass"), `"machineType"`, "the schemas must be embedded")
}

// copyWorkingTree copies what "git add --all" would commit.
func copyWorkingTree(t *testing.T, root shell) shell {
	t.Helper()
	tree := root.in(t.TempDir())
	names := root.run(t, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // Deleted, but not yet staged.
		}
		require.NoError(t, err)
		write(t, filepath.Join(tree.dir, name), content)
	}
	return tree
}

func publishZip(t *testing.T, tree shell, dependencies string) []string {
	t.Helper()
	var archive bytes.Buffer
	require.NoError(t, zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, tree.dir))
	proxy := t.TempDir()
	for name, content := range map[string][]byte{
		"list":            []byte(version + "\n"),
		version + ".info": fmt.Appendf(nil, `{"Version": %q}`, version),
		version + ".mod":  read(t, filepath.Join(tree.dir, "go.mod")),
		version + ".zip":  archive.Bytes(),
	} {
		write(t, filepath.Join(proxy, modulePath, "@v", name), content)
	}
	return []string{"GOPROXY=" + fileURL(proxy) + "," + dependencies, "GONOPROXY=none", "GOVCS=*:off"}
}

func publishGit(t *testing.T, tree shell, dependencies string) []string {
	t.Helper()
	config := filepath.Join(t.TempDir(), "gitconfig")
	write(t, config, fmt.Appendf(nil, "[user]\nname = test\nemail = test@example.com\n[url %q]\ninsteadOf = https://%s\n", fileURL(tree.dir), modulePath))
	// Should the URL not be rewritten, git fails rather than use the network.
	env := []string{"GIT_CONFIG_GLOBAL=" + config, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file"}
	for _, args := range [][]string{{"init"}, {"add", "--all", "--force"}, {"commit", "--message", "Release"}, {"tag", version}} {
		tree.with(env...).run(t, "git", args...)
	}
	return append(env, "GOPROXY="+dependencies, "GONOPROXY="+modulePath, "GOVCS="+modulePath+":git,*:off")
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
