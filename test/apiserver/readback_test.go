package apiserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/machinespec/machinespec"
)

const condition = `{"type": "Available", "status": "True", "reason": "AsExpected", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}`

// statuses are what controllers would write, by object.
var statuses = map[string]string{
	"controlplanemachineset/cluster": `{"observedGeneration": 1, "replicas": 3, "readyReplicas": 3, "updatedReplicas": 3, "conditions": [` + condition + `]}`,
	"mdb/database":                   `{"observedGeneration": 1, "selected": 3, "unavailable": 0, "allowed": 1, "conditions": [` + condition + `]}`,
	"disruption/web-1.firmware":      `{"conditions": [` + condition + `]}`,
	"kmetal/kmetal":                  `{"version": "v1.10.0", "components": [{"name": "kube-ovn", "phase": "Pending"}], "conditions": [` + condition + `]}`,
}

func TestObjectsReadBackCheckAsBefore(t *testing.T) {
	t.Parallel()
	s := start(t, &envtest.Environment{
		CRDDirectoryPaths: append(upstreamCRDs(t, "machine.openshift.io_*.yaml"), operatorConfig+"/crds.yaml", "testdata/crds.yaml"),
	})
	s.createNamespaces(t, "openshift-machine-api", "shoot--lab--batch")
	var files []string
	for _, name := range []string{
		"manifests/cpms.yaml", "manifests/disruption-budgets.yaml", "manifests/disruption-request.yaml",
		"manifests/kmetal.yaml", "manifests/machineclass.yaml", "cpms/machines.yaml",
	} {
		files = append(files, read(t, example(name)))
	}
	valid := strings.Join(files, "\n---\n")

	s.apply(valid).must(t)
	for name, status := range statuses {
		s.patchStatus(t, name, status, "-n", "openshift-machine-api")
	}
	s.assertReadsBack(t, valid)

	// One mistake for each kind, of those that its CRD lets through.
	mistakes := strings.NewReplacer(
		"      flavor: m1.xlarge", "      flavour: m1.xlarge", "maxUnavailable: 1", "maxUnavailable: 0", "kind: Reboot", "kind: Restart",
		"10.96.0.0/16", "10.96.0.1/16", "project-id: 5a8e3c71", "project-id: x", "machineType: c2i.8", "machineTyp: c2i.8",
	).Replace(valid)
	s.apply(mistakes).must(t)
	kinds := map[string]bool{}
	for _, f := range s.assertReadsBack(t, mistakes).Findings {
		kinds[f.Kind] = true
	}
	assert.Subset(t, sortedKeys(kinds), []string{"ControlPlaneMachineSet", "Disruption", "KMetal", "MachineClass", "MachineDisruptionBudget", "Secret"})
}

func TestALargeExportIsReadItemByItem(t *testing.T) {
	t.Parallel()
	s := start(t, &envtest.Environment{})
	var nodes strings.Builder
	for i := range 150 {
		fmt.Fprintf(&nodes, "---\napiVersion: v1\nkind: Node\nmetadata: {name: node-%d, annotations: {note: %s}}\n", i, strings.Repeat("many words ", 100))
	}
	s.apply(nodes.String()).must(t)
	for _, format := range []string{"yaml", "json"} {
		export := s.kubectl("get", "nodes", "--show-managed-fields", "-o", format).must(t)
		set, err := machinespec.Parse("nodes", []byte(export), machinespec.LoadOptions{Limits: machinespec.Limits{Bytes: len(export) / 20}})
		require.NoError(t, err)
		assert.Equal(t, machinespec.Summary{Files: 1, Documents: 150}, set.Check(machinespec.CheckOptions{}).Summary, format)

		cutOff := load(t, export[:strings.LastIndex(export, "kind")])
		assert.ErrorContains(t, cutOff.Unread().Err(), "cut off", format)
	}
}

// assertReadsBack compares the findings of manifests with those of the stored objects,
// in each form in which they can be listed. It returns the report of the manifests.
func (s *server) assertReadsBack(t *testing.T, manifests string) machinespec.Report {
	t.Helper()
	written := load(t, manifests)
	want := written.Check(machinespec.CheckOptions{})

	get := func(format string) string {
		return s.pipe(manifests, "get", "-f", "-", "--show-managed-fields", "-o", format).must(t)
	}
	var typedLists []string
	for _, path := range []string{
		setsPath, "/apis/machine.openshift.io/v1beta1/machines", "/apis/liken.sh/v1alpha1/machinedisruptionbudgets", "/apis/liken.sh/v1alpha1/disruptions",
		"/apis/clastix.io/v1/kmetals", "/apis/machine.sapcloud.io/v1alpha1/machineclasses", "/api/v1/secrets",
	} {
		typedLists = append(typedLists, s.kubectl("get", "--raw", path).must(t))
	}

	for form, text := range map[string]string{"a List in YAML": get("yaml"), "a List in JSON": get("json"), "the server's own lists": strings.Join(typedLists, "\n---\n")} {
		for _, added := range []string{"managedFields", "last-applied-configuration", "readyReplicas"} {
			require.Contains(t, text, added, form)
		}
		stored := load(t, text)
		got := stored.Check(machinespec.CheckOptions{})
		assert.Equal(t, want.Summary, got.Summary, form)
		assert.ElementsMatch(t, placeless(want), placeless(got), form)
		assert.Equal(t, want, written.Check(machinespec.CheckOptions{Previous: stored}), "applying again over %s changes nothing", form)
	}
	return want
}

// placeless returns the findings without their lines. The server moves a Secret's
// stringData to data.
func placeless(report machinespec.Report) []string {
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Kind, f.Name, strings.ReplaceAll(f.Finding.String(), "stringData", "data")))
	}
	return lines
}
