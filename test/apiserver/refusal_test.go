package apiserver

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
)

const setsPath = "/apis/machine.openshift.io/v1/namespaces/openshift-machine-api/controlplanemachinesets"

func TestWhatTheCRDRefusesHasAFinding(t *testing.T) {
	t.Parallel()
	s := start(t, &envtest.Environment{CRDDirectoryPaths: upstreamCRDs(t, "*_controlplanemachinesets.yaml")})
	s.createNamespaces(t, "openshift-machine-api")
	config := rest.CopyConfig(s.Config)
	config.WarningHandler = rest.NoWarnings{}
	client, err := discovery.NewDiscoveryClientForConfig(config)
	require.NoError(t, err)
	c := &comparison{t: t, client: client.RESTClient(), warnedOnly: map[string]int{}}

	sets := validSets(t)
	for _, platform := range sortedKeys(sets) {
		c.requireValid(sets[platform])
		// The sets differ only in their domains, so one stands for all elsewhere.
		c.create(sets[platform], func(path string) bool { return platform == "OpenStack" || strings.Contains(path, ".failureDomains") })
	}
	c.update(sets["OpenStack"])

	t.Logf("of %d mutated sets the CRD refused %d; these had only a warning: %v", c.tried, len(c.refusals), c.warnedOnly)
	assert.Greater(t, len(c.refusals), 500)
	assert.Greater(t, c.tried-len(c.refusals), 200, "the server accepts harmless changes")
	schema := s.CRDs[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	for _, pattern := range refusalsOf(&schema, "spec") {
		assert.True(t, slices.ContainsFunc(c.refusals, regexp.MustCompile(pattern).MatchString), "no mutation was refused with %s", pattern)
	}
}

// refusalsOf returns a pattern for the message of each CEL rule and each list with keys.
func refusalsOf(schema *apiextensionsv1.JSONSchemaProps, name string) []string {
	var patterns []string
	for _, rule := range schema.XValidations {
		patterns = append(patterns, regexp.QuoteMeta(rule.Message))
	}
	if len(schema.XListMapKeys) > 0 {
		patterns = append(patterns, name+`\[\d+\]: Duplicate value`)
	}
	if schema.Items != nil {
		patterns = append(patterns, refusalsOf(schema.Items.Schema, name)...)
	}
	for key, property := range schema.Properties {
		patterns = append(patterns, refusalsOf(&property, key)...)
	}
	return patterns
}

// comparison puts the same sets to the server and to the library.
type comparison struct {
	t      *testing.T
	client rest.Interface

	tried      int
	refusals   []string
	warnedOnly map[string]int
}

// requireValid makes sure that a finding in a mutated set is due to the mutation.
func (c *comparison) requireValid(set object) {
	text := encode(c.t, set)
	require.NoError(c.t, c.dryRun(c.client.Post().AbsPath(setsPath), text))
	require.Empty(c.t, c.problems(text, nil))
}

func (c *comparison) create(set object, wanted func(path string) bool) {
	for _, m := range mutationsOf(set, "metadata", "spec") {
		// The namespace has to be that of the URL, which is not the CRD's doing.
		if path := m.path.String(); wanted(path) && path != "metadata.namespace" {
			c.compare(m, c.client.Post().AbsPath(setsPath), nil)
		}
	}
}

// update reaches the CEL rules that compare a set with the stored one.
func (c *comparison) update(set object) {
	stored, err := c.client.Post().AbsPath(setsPath).SetHeader("Content-Type", "application/json").Body([]byte(encode(c.t, set))).DoRaw(c.t.Context())
	require.NoError(c.t, err)
	previous := load(c.t, string(stored))
	require.Empty(c.t, c.problems(string(stored), previous))
	var current object
	require.NoError(c.t, json.Unmarshal(stored, &current))
	for _, m := range mutationsOf(current, "spec") {
		if !strings.HasPrefix(m.path.String(), "spec.template") {
			c.compare(m, c.client.Put().AbsPath(setsPath, "cluster"), previous)
		}
	}
}

// mutationsOf changes the given parts of a set, but not the inside of its provider
// spec, where the CRD takes anything.
func mutationsOf(set object, parts ...string) []mutation {
	var all []mutation
	for _, part := range parts {
		for _, m := range mutations(set[part], field.NewPath(part)) {
			if !strings.Contains(m.path.String(), ".providerSpec.value.") {
				changed := maps.Clone(set)
				changed[part] = m.result
				all = append(all, mutation{m.path, m.change, changed})
			}
		}
	}
	return all
}

func (c *comparison) compare(m mutation, request *rest.Request, previous *machinespec.Set) {
	c.tried++
	text := encode(c.t, m.result)
	refusal := c.dryRun(request, text)
	if refusal == nil {
		return
	}
	require.True(c.t, apierrors.IsInvalid(refusal) || apierrors.IsBadRequest(refusal), "%s: no verdict: %v", m, refusal)
	c.refusals = append(c.refusals, refusal.Error())
	problems := c.problems(text, previous)
	if assert.NotEmpty(c.t, problems, "%s\nthe server says: %v", m, refusal) && !problems.HasErrors() {
		c.warnedOnly[problems[0].Rule]++
	}
}

func (c *comparison) dryRun(request *rest.Request, text string) error {
	return request.Param("dryRun", "All").Param("fieldValidation", "Strict").
		SetHeader("Content-Type", "application/json").Body([]byte(text)).Do(c.t.Context()).Error()
}

// problems returns the errors and warnings of a set. A warning of Machine admission says nothing about the CRD.
func (c *comparison) problems(text string, previous *machinespec.Set) finding.List {
	var problems finding.List
	for _, f := range load(c.t, text).Check(machinespec.CheckOptions{Previous: previous}).Findings {
		if f.Severity != finding.Note && f.Rule != "cpms/admission-warning" {
			problems = append(problems, f.Finding)
		}
	}
	return problems
}

func load(t *testing.T, text string) *machinespec.Set {
	t.Helper()
	set, err := machinespec.Parse("input", []byte(text), machinespec.LoadOptions{})
	require.NoError(t, err)
	return set
}
