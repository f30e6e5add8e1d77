package gitops_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
)

func checkOnDisk(t *testing.T, paths ...string) machinespec.Report {
	t.Helper()
	repository, err := gitops.Open(t.Context(), paths, gitops.Options{})
	require.NoError(t, err)
	return repository.Check(machinespec.CheckOptions{})
}

func TestNothingIsFetchedOrStarted(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	programs := t.TempDir()
	started := filepath.Join(programs, "started")
	for _, name := range []string{"git", "helm", "docker", "plugin"} {
		script := []byte("#!/bin/sh\necho > " + started + "\n")
		require.NoError(t, os.WriteFile(filepath.Join(programs, name), script, 0o700)) //nolint:gosec // It must be able to run.
	}
	t.Setenv("PATH", programs)

	const builtIn = `transformers: ['{apiVersion: builtin, metadata: {name: t}, `
	for _, keys := range []string{
		"bases: [URL/repo.git//base]", "Bases: [URL/class.yaml]", "components: ['git::URL/repo.git']", "bases: ['git@127.0.0.1:repo/base']",
		"bases: ['ssh://127.0.0.1:1/a/b']", "bases: ['file://" + programs + "']", "patches: [{path: URL/p}]", "patchesStrategicMerge: [URL/p]",
		"patchesJson6902: [{path: URL/p, target: {name: small}}]", "replacements: [{path: URL/r}]", "crds: [URL/c]", "openapi: {path: URL/o}",
		"configurations: [URL/c]", "secretGenerator: [{name: s, files: [k=URL/f]}]", "configMapGenerator: [{name: s, files: ['URL/f?a=b']}]",
		"configMapGenerator: [{name: s, envs: [URL/e]}]", "secretGenerator: [{name: s, env: URL/e}]", "generators: [URL/g]",
		"validators: [URL/v]",
		"helmCharts: [{name: c, repo: URL}]", "helmChartInflationGenerator: [{chartName: c, chartRepoUrl: URL}]",
		"transformers: [plugin.yaml]",
		builtIn + "kind: PatchTransformer, PATH: URL/p}']", builtIn + "kind: PatchStrategicMergeTransformer, paths: [URL/p]}']",
		builtIn + "kind: ReplacementTransformer, replacements: [{path: URL/p}]}']",
		builtIn + "kind: HelmChartInflationGenerator, name: c, repo: URL}']",
		builtIn + "kind: ValueAddTransformer, targetFilePath: URL/t}']",
	} {
		plugin := "apiVersion: a/v1\nkind: P\nmetadata:\n  name: p\n  annotations: {config.kubernetes.io/function: 'exec: {path: plugin}'}"
		overlay(strings.ReplaceAll(keys, "URL", server.URL), "a/plugin.yaml", plugin, "base/class.yaml", badImage).write(t, t.TempDir())
		report := checkOnDisk(t, ".")
		assert.Regexp(t, `^a/kustomization.yaml:\d repository/left-out a, base/class.yaml:10 field/format a$`, places(report), keys)
	}
	assert.Zero(t, requests.Load())
	assert.NoFileExists(t, started)
}

func TestCredentialsOfARemoteAreNotShown(t *testing.T) {
	f := overlay("bases: ['https://deploy:hunter2@example.invalid/a?private=hunter2']").check(t).Findings[0]
	assert.NotContains(t, f.Message+f.Excerpt.Text, "hunter2")
}

func TestAKustomizationStaysInItsWorkTree(t *testing.T) {
	for _, keys := range []string{
		"bases: [../../outside/budget.yaml]", "bases: [link.yaml]", "bases: [../../outside]", "bases: [TOP/outside/budget.yaml]",
		"secretGenerator: [{name: s, files: [link.yaml]}]", "patches: [{path: link.yaml}]", "bases: [../../outside/missing.yaml]",
	} {
		top := t.TempDir()
		tree{"outside/budget.yaml": budget, "outside/kustomization.yaml": "resources: [budget.yaml]"}.write(t, top)
		overlay(
			strings.ReplaceAll(keys, "TOP", top),
			".git/HEAD",
			"",
			"a/link.yaml",
			"-> ../../outside/budget.yaml",
		).write(t, filepath.Join(top, "repository"))
		t.Chdir("a")
		report := checkOnDisk(t, "kustomization.yaml")
		require.Equal(t, "kustomization.yaml:2 repository/build-failed .", places(report), keys)
		assert.Contains(t, report.Findings[0].Message, "outside the git work tree")
	}
}
