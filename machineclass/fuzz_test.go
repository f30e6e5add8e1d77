package machineclass_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/internal/testkit"
	"github.com/machinespec/machinespec/machineclass"
)

const marker = "s3cr3t-marker"

// textFields are where the fuzzer's own text may go, after the edits that it picks.
var textFields = []func(*input, string){
	func(*input, string) {},
	func(in *input, text string) { in.spec.AvailabilityZone = text },
	func(in *input, text string) { in.spec.Labels = map[string]string{text: text} },
	func(in *input, text string) { in.spec.ServiceAccountMails = []string{text} },
	func(in *input, text string) { in.spec.AllowedAddresses = []string{text} },
	func(in *input, text string) { in.spec.SecurityGroups = []string{text} },
	func(in *input, text string) { in.spec.UserData = text + marker },
	func(in *input, text string) { in.values["project-id"] = text + marker },
	func(in *input, text string) { in.values["serviceaccount.json"] = text + marker },
	func(in *input, text string) { in.values["userData"] = text + marker },
	func(in *input, text string) { in.related.Secrets[0].Data = map[string]string{"k": text + marker} },
}

// FuzzValidate combines the edits of the rule tests, and so reaches every rule.
func FuzzValidate(f *testing.F) {
	edits := slices.Concat(envelopeCases[3:], specCases[:len(specCases)-1])
	for i := range max(len(edits), len(textFields)) {
		f.Add([]byte{byte(i)}, uint8(i), "eu01-1")
	}
	f.Fuzz(func(t *testing.T, picks []byte, field uint8, text string) {
		in := validInput()
		for _, pick := range picks[:min(len(picks), 6)] {
			if in.class.SecretRef != nil {
				edits[int(pick)%len(edits)].change(in)
			}
		}
		textFields[int(field)%len(textFields)](in, strings.ToValidUTF8(text, ""))

		findings := machineclass.Validate(in.class, in.related)
		if !strings.Contains(text, marker) {
			assert.NotContains(t, fmt.Sprint(findings), marker)
		}
		request, err := machineclass.NewRequest(in.class, in.related, machineclass.Machine{Name: "w"})
		if len(in.class.Name) <= 63 {
			require.Equal(t, findings.HasErrors(), err != nil, "a request is made from whatever validates: %v", err)
		}
		if err == nil && request.Body.UserData != "" {
			assert.Equal(t, "(masked)", request.Masked().Body.UserData)
		}
		assertStable(t, in.class)
	})
}

// FuzzParse reads any bytes.
func FuzzParse(f *testing.F) {
	f.Add([]byte(manifest))
	f.Add([]byte(manifest + "  bootVolume: {size: 0x10, source: {type: image}}\n  metadata: {a: [1, {b: ~}]}\nnodeTemplate: {capacity: {cpu: 500m}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		class, findings := machineclass.Parse(data)
		if class == nil {
			require.True(t, findings.HasErrors())
		} else if !findings.HasErrors() {
			assertStable(t, class)
		}
	})
}

// assertStable requires the same verdict for a class once defaulted, and as JSON and YAML.
func assertStable(t *testing.T, class *machineclass.MachineClass) {
	t.Helper()
	want := testkit.Places(machineclass.Validate(class, machineclass.Related{}))

	once := class.DeepCopy()
	machineclass.Default(once)
	twice := once.DeepCopy()
	machineclass.Default(twice)
	assert.Equal(t, once, twice)
	assert.Equal(t, want, testkit.Places(machineclass.Validate(once, machineclass.Related{})))

	asJSON, err := json.Marshal(class)
	require.NoError(t, err)
	decoded, findings := machineclass.Parse(asJSON)
	require.Equal(t, want, testkit.Places(findings))
	again, err := json.Marshal(decoded)
	require.NoError(t, err)
	assert.JSONEq(t, string(asJSON), string(again))

	// The converter refuses some control characters, and writes the key "<<" unquoted.
	if asYAML, err := yaml.JSONToYAML(asJSON); err == nil && !strings.ContainsAny(string(asYAML), "<") && !strings.Contains(string(asJSON), "\u0085") {
		_, findings = machineclass.Parse(asYAML)
		assert.Equal(t, want, testkit.Places(findings), "%s", asYAML)
	}
}
