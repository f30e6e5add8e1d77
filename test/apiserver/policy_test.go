package apiserver

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// TestPolicy puts examples/policy, with its own rule and kind, behind the API server.
func TestPolicy(t *testing.T) {
	t.Parallel()
	s := start(t, &envtest.Environment{
		CRDDirectoryPaths:     append(upstreamCRDs(t, "*controlplanemachinesets.yaml"), "testdata/policy/crd.yaml"),
		WebhookInstallOptions: envtest.WebhookInstallOptions{Paths: []string{"testdata/policy/webhook.yaml"}},
	})
	s.createNamespaces(t, "openshift-machine-api")
	serving := s.WebhookInstallOptions
	cmd := exec.CommandContext(t.Context(), build(t, "examples/policy"), "webhook", //nolint:gosec // The test built the program.
		fmt.Sprintf("127.0.0.1:%d", serving.LocalServingPort),
		filepath.Join(serving.LocalServingCertDir, "tls.crt"), filepath.Join(serving.LocalServingCertDir, "tls.key"))
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { assert.Error(t, cmd.Wait(), "the webhook ended by itself") })

	list, set := read(t, example("policy/flavors.yaml")), read(t, example("manifests/cpms.yaml"))
	unlisted := strings.Replace(set, "m1.xlarge", "m9.huge", 1)
	eventually(t, func(t *assert.CollectT) {
		assert.Contains(t, s.apply(unlisted, "--dry-run=server").stderr, "[acme/flavor]")
	})
	s.apply(set, "--dry-run=server").must(t)
	s.apply(list).must(t)
	assert.Contains(t, s.apply(strings.Replace(list, "m2.2xlarge", `""`, 1)).stderr, "flavors[1]")

	// A set that is older than the rule can still be changed.
	s.apply(strings.Replace(unlisted, "metadata:\n", "metadata:\n  labels: {unchecked: \"true\"}\n", 1)).must(t)
	labelled := s.kubectl("label", "-n", "openshift-machine-api", "controlplanemachineset", "cluster", "unchecked-")
	require.NoError(t, labelled.err)
	assert.Regexp(t, `Warning: existing error: .*\[acme/flavor\]`, labelled.stderr)
}
