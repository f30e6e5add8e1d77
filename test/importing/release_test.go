package importing_test

import (
	"archive/zip"
	"debug/buildinfo"
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestReleaseWorksOutsideTheCheckout takes the folder that MACHINESPEC_RELEASE names,
// or else builds a release for this machine.
func TestReleaseWorksOutsideTheCheckout(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("It runs the Linux binary.")
	}
	root := checkout(t)
	release := root.in(os.Getenv("MACHINESPEC_RELEASE"))
	if release.dir == "" {
		release.dir = t.TempDir()
		root.run(t, "scripts/release", version, release.dir, "linux/"+runtime.GOARCH)
	}
	checked := release.run(t, "sha256sum", "--check", "--strict", "SHA256SUMS")
	archives, err := filepath.Glob(filepath.Join(release.dir, "machinespec_*"))
	require.NoError(t, err)

	ran := false
	for _, archive := range archives {
		assert.Contains(t, checked, filepath.Base(archive)+": OK")
		name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(archive), ".zip"), ".tar.gz")
		parts := strings.Split(name, "_")
		require.Len(t, parts, 4)
		released, goos, goarch := parts[1], parts[2], parts[3]

		folder := filepath.Join(unpack(t, root, archive), name)
		assert.FileExists(t, filepath.Join(folder, "LICENSE"))
		assert.Contains(t, string(read(t, filepath.Join(folder, "THIRD_PARTY_NOTICES"))), "== github.com/spf13/cobra@")
		command := filepath.Join(folder, "machinespec")
		if goos == "windows" {
			command += ".exe"
		}
		info, err := buildinfo.ReadFile(command)
		require.NoError(t, err)
		assert.Subset(t, info.Settings, []debug.BuildSetting{
			{Key: "GOOS", Value: goos}, {Key: "GOARCH", Value: goarch}, {Key: "CGO_ENABLED", Value: "0"},
		})
		if goos != "linux" || goarch != runtime.GOARCH {
			continue
		}
		assertStatic(t, command)
		assert.Equal(t, "machinespec "+released, release.run(t, command, "version"))
		assertChecksAndPlansTheExample(t, root, command)
		ran = true
	}
	assert.True(t, ran, "the release has no binary for this machine")
}

func unpack(t *testing.T, root shell, archive string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	if !strings.HasSuffix(archive, ".zip") {
		root.in(folder).run(t, "tar", "-xzf", archive)
		return folder
	}
	zipped, err := zip.OpenReader(archive)
	require.NoError(t, err)
	defer zipped.Close()
	require.NoError(t, os.CopyFS(folder, zipped))
	return folder
}

func assertStatic(t *testing.T, command string) {
	t.Helper()
	binary, err := elf.Open(command)
	require.NoError(t, err)
	defer binary.Close()
	for _, segment := range binary.Progs {
		assert.NotContains(t, []elf.ProgType{elf.PT_INTERP, elf.PT_DYNAMIC}, segment.Type)
	}
}

// assertChecksAndPlansTheExample works in a git repository of its own, made from examples/repository.
func assertChecksAndPlansTheExample(t *testing.T, root shell, command string) {
	t.Helper()
	user := root.in(t.TempDir()).with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	require.NoError(t, os.CopyFS(user.dir, os.DirFS(filepath.Join(root.dir, "examples/repository"))))

	assert.Contains(t, user.run(t, command, "check", "--fix", "."), "0 errors")
	assert.Contains(t, string(read(t, filepath.Join(user.dir, "clusters/turku/kustomization.yaml"))), "value: 1 #")

	user.run(t, "git", "init")
	user.run(t, "git", "add", "--all")
	user.run(t, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "Start")
	workers := filepath.Join(user.dir, "base/workers.yaml")
	write(t, workers, []byte(strings.Replace(string(read(t, workers)), "providerSpec:\n", "providerSpec:\n  keypairName: rescue\n", 1)))
	plan := user.run(t, command, "plan", "--from", "HEAD")
	for _, want := range []string{"oslo", "turku", "keypairName"} {
		assert.Contains(t, plan, want)
	}
}
