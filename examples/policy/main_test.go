package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/cli"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"policy": main}) }

func TestAsACommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		return os.CopyFS(env.WorkDir+"/examples", os.DirFS(".."))
	}})
}

func TestInCheck(t *testing.T) {
	suite, err := machinespec.NewSuite(flavorList, flavors)
	require.NoError(t, err)
	set, err := machinespec.Load(t.Context(), []string{"../manifests/cpms.yaml", "flavors.yaml"}, machinespec.LoadOptions{Suite: suite})
	require.NoError(t, err)
	report := set.Check(machinespec.CheckOptions{})

	require.Len(t, report.Findings, 1)
	page, err := os.ReadFile("../../docs/extending.md")
	require.NoError(t, err)
	assert.Contains(t, string(page), strings.TrimPrefix(report.Findings[0].String(), "../"))
}

func TestMountedInAnotherCommand(t *testing.T) {
	suite, err := machinespec.NewSuite(flavorList, flavors)
	require.NoError(t, err)
	root := &cobra.Command{Use: "acme"}
	root.AddCommand(cli.NewCommand(cli.Config{Name: "machines", Suite: suite}))

	var out strings.Builder
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs([]string{"machines", "check", "../manifests/cpms.yaml", "flavors.yaml"})
	assert.Equal(t, 1, cli.ExitStatus(root.Execute()))
	assert.Contains(t, out.String(), "[acme/flavor]")
	assert.NotContains(t, out.String(), "Usage:")
}
