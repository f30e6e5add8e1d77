package apiserver

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

var kindLine = regexp.MustCompile(`(?m)^kind: (\w+)$`)

func TestUpstreamCRDsAcceptOurOutput(t *testing.T) {
	t.Parallel()
	s := start(t, &envtest.Environment{CRDDirectoryPaths: upstreamCRDs(t, "*.yaml")})
	s.createNamespaces(t, "openshift-machine-api", "kmetal-metallb", "system-kubevirt", "kmetal-cert-manager", "kmetal-console", "kmetal-flux")
	program := build(t, "cmd/machinespec")

	kinds := map[string]int{}
	// accepted runs machinespec, has the server try what it prints, and returns that.
	accepted := func(stdin string, args ...string) string {
		manifests := run(nil, stdin, program, args...).must(t)
		created := s.apply(manifests, "--dry-run=server").must(t)
		printed := kindLine.FindAllStringSubmatch(manifests, -1)
		require.Len(t, printed, strings.Count(created, " created"), "machinespec %s", args)
		for _, match := range printed {
			kinds[match[1]]++
		}
		return manifests
	}

	rendered := accepted("", "kmetal", "render", example("manifests/kmetal.yaml"), example("kmetal/cluster.yaml"), "--vpc", "blue", "--vpc", "green=research")
	platform := readObject(t, example("manifests/kmetal.yaml"))
	overlay(platform["spec"].(object), readObject(t, "testdata/kmetal-options.yaml"))
	accepted(encode(t, platform), "kmetal", "render", "-", example("kmetal/cluster.yaml"), "--vpc", "blue")

	accepted("", "cpms", "generate", example("cpms/machines.yaml"))
	sets := validSets(t)
	for _, set := range []string{
		read(t, example("manifests/cpms.yaml")), read(t, example("cpms/aws.yaml")),
		encode(t, sets["AWS"]), encode(t, sets["Azure"]), encode(t, sets["GCP"]), encode(t, sets["OpenStack"]),
	} {
		accepted(accepted(set, "cpms", "machines", "-"), "cpms", "generate", "-")
	}

	assert.Equal(t, []string{
		"CDI", "CapsuleConfiguration", "Certificate", "ClusterIssuer", "ConfigMap", "ControlPlaneMachineSet", "IPAddressPool",
		"KubeVirt", "L2Advertisement", "Machine", "ProviderNetwork", "StorageProfile", "Subnet", "Vlan", "Vpc",
	}, sortedKeys(kinds))
	t.Logf("accepted: %v", kinds)

	misspelt := strings.Replace(rendered, "defaultInterface:", "defaultInterfac:", 1)
	assert.Contains(t, s.apply(misspelt, "--dry-run=server").stderr, `unknown field "spec.defaultInterfac"`, "validation is strict")
}
