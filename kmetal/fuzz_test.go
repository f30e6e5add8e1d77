package kmetal_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/internal/testkit"
	"github.com/machinespec/machinespec/kmetal"
	"github.com/machinespec/machinespec/netplan"
)

// addressEdit draws from a few small networks, so that ranges often meet.
func addressEdit(t *rapid.T) string {
	base := rapid.SampledFrom([]string{"192.0.2.", "172.22.0.", "172.22.131.", "10.48.0.", "100.64.0.", "fd00::"}).Draw(t, "network")
	address := func() string { return fmt.Sprint(base, rapid.IntRange(0, 255).Draw(t, "host")) }
	cidr := func() string {
		prefix := netip.MustParseAddr(address())
		return netip.PrefixFrom(prefix, prefix.BitLen()-rapid.IntRange(0, 20).Draw(t, "bits")).Masked().String()
	}
	switch path := rapid.SampledFrom([]string{
		"OVN.podCIDR", "networking.serviceCIDR", "SUB1.cidrBlock", "networking.extraBlockedEgressCIDRs[0]", "TENANTS[0]",
		"MGMT[1]", "SUB0.excludeIPs[1]", "OVN.podGateway", "SUB0.gateway", "console.address",
	}).Draw(t, "path"); path {
	case "MGMT[1]":
		return fmt.Sprintf("%s = '%s-%s'", path, address(), address())
	case "SUB0.excludeIPs[1]":
		return fmt.Sprintf("%s = '%s..%s'", path, address(), address())
	case "OVN.podGateway", "SUB0.gateway", "console.address":
		return fmt.Sprintf("%s = '%s'", path, address())
	default:
		return fmt.Sprintf("%s = '%s'", path, cidr())
	}
}

// drawDocument combines the edits of the table tests, which reach every rule, with random ranges.
func drawDocument(t *rapid.T) []byte {
	fromTable := rapid.Map(rapid.SampledFrom(slices.Concat(specCases, updateCases)), func(c specCase) string { return c.edits })
	edits := rapid.SliceOfN(rapid.OneOf(fromTable, rapid.Custom(addressEdit)), 0, 3).Draw(t, "edits")
	return edited(t, strings.Join(edits, ";"))
}

const marker = "planted-secret-value"

func drawRelated(t *rapid.T) kmetal.Related {
	if rapid.Bool().Draw(t, "alone") {
		return kmetal.Related{}
	}
	related := rapid.SampledFrom(clusterCases).Draw(t, "cluster").related(t)
	key := rapid.SampledFrom([]string{"OCI_USERNAME", "OCI_PASSWORD", ".dockerconfigjson"}).Draw(t, "key")
	planted := fmt.Sprintf(`{"stringData": {%[1]q: %[2]q}, "data": {%[1]q: %[3]q}}`, key, marker, base64.StdEncoding.EncodeToString([]byte(marker)))
	for i := range related.Secrets {
		require.NoError(t, json.Unmarshal([]byte(planted), &related.Secrets[i]))
	}
	return related
}

func toJSON[T any](t require.TestingT, value T) []byte {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return data
}

func toYAML(t require.TestingT, data []byte) []byte {
	text, err := yaml.JSONToYAML(data)
	require.NoError(t, err)
	return text
}

func assertNoMarker(t require.TestingT, output string) {
	assert.NotContains(t, output, marker)
	assert.NotContains(t, output, base64.StdEncoding.EncodeToString([]byte(marker)))
}

func specProperty(t *rapid.T) {
	data := drawDocument(t)
	platform, fromJSON := kmetal.Parse(data)
	_, fromYAML := kmetal.Parse(toYAML(t, data))
	assert.ElementsMatch(t, fromJSON, fromYAML)
	checkPlatform(t, platform, drawRelated(t))
}

// checkPlatform holds what must be true of any object at all.
func checkPlatform(t require.TestingT, platform *kmetal.KMetal, related kmetal.Related) {
	untouched, findings := platform.DeepCopy(), kmetal.Validate(platform, related)
	assert.Equal(t, findings, kmetal.Validate(platform, related), "the same on every run")
	assertNoMarker(t, fmt.Sprint(findings))

	defaulted := platform.DeepCopy()
	kmetal.Default(defaulted)
	assert.Equal(t, findings.HasErrors(), kmetal.Validate(defaulted, related).HasErrors(), "Default changes no verdict")
	assert.Empty(t, kmetal.ValidateUpdate(defaulted, platform), "Default is no change")
	twice := defaulted.DeepCopy()
	kmetal.Default(twice)
	assert.Equal(t, defaulted, twice, "Default is idempotent")

	opts := kmetal.RenderOptions{VPCs: []kmetal.VPC{{Name: "tenant"}}}
	if findings.HasErrors() {
		_, err := kmetal.Render(platform, related, opts)
		require.Error(t, err)
		return
	}
	assert.Equal(t, findings, kmetal.Validate(defaulted, related))
	again, _ := kmetal.Parse(toJSON(t, platform))
	assert.JSONEq(t, string(toJSON(t, platform)), string(toJSON(t, again)))
	assert.Equal(t, findings, kmetal.Validate(again, related), "a round trip changes nothing")

	addresses, err := kmetal.Addresses(platform)
	require.NoError(t, err)
	checkAddresses(t, addresses)
	if len(related.Nodes) == 0 {
		opts.NodeAddresses = spareAddresses(platform, addresses)
	}
	preview, err := kmetal.Render(platform, related, opts)
	require.NoError(t, err)
	assertNoMarker(t, string(toJSON(t, preview)))
	names := sets.New[string]()
	for _, object := range preview.Objects {
		names.Insert(object.GetKind() + "/" + object.GetName())
	}
	assert.Len(t, names, len(preview.Objects), "no object is rendered twice")
	assert.Equal(t, untouched, platform, "arguments are left alone")
}

func checkAddresses(t require.TestingT, addresses *kmetal.AddressMap) {
	for _, r := range addresses.Ranges {
		whole := netplan.NewSet(netplan.RangeEntry(r.Range, r.Owner))
		assert.LessOrEqual(t, r.Free.Cmp(r.Size), 0)
		for _, free := range r.FreeRanges {
			assert.True(t, whole.Covers(free) && !free.Contains(r.Gateway), "%v is not free in %v", free, r.Range)
		}
	}
}

// spareAddresses gives each central node an address that the spec does not use.
func spareAddresses(platform *kmetal.KMetal, addresses *kmetal.AddressMap) map[string]netip.Addr {
	var used []netplan.Entry[string]
	for _, r := range addresses.Ranges {
		used = append(used, netplan.RangeEntry(r.Range, r.Owner))
	}
	spare, nodes := map[string]netip.Addr{}, platform.Spec.Networking.KubeOVN.CentralNodes
	for _, within := range []string{"198.18.0.0/15", "2001:db8::/32"} {
		for addr := range netplan.NewSet(used...).FreeAddrs(netplan.Usable(netip.MustParsePrefix(within))) {
			if len(spare) == len(nodes) {
				break
			}
			spare[nodes[len(spare)]] = addr
		}
	}
	return spare
}

func updateProperty(t *rapid.T) {
	platform, _ := kmetal.Parse(drawDocument(t))
	old, _ := kmetal.Parse(drawDocument(t))
	findings := kmetal.ValidateUpdate(platform, old)
	assert.False(t, findings.HasErrors(), "an update only warns")
	assert.Equal(t, findings, kmetal.ValidateUpdate(platform, old))
	assert.Empty(t, kmetal.ValidateUpdate(old, old))
}

func valuesProperty(t *rapid.T) {
	document := map[string]json.RawMessage{}
	for _, c := range rapid.SliceOfN(rapid.SampledFrom(valuesCases), 0, 4).Draw(t, "values") {
		var keys map[string]json.RawMessage
		if yaml.Unmarshal([]byte(c.edits), &keys) == nil {
			maps.Copy(document, keys)
		}
	}
	if rapid.Bool().Draw(t, "embedded") {
		document["kmetal"] = drawDocument(t)
	}
	data := toJSON(t, document)
	values, fromJSON := kmetal.ParseValues(data)
	_, fromYAML := kmetal.ParseValues(toYAML(t, data))
	assert.ElementsMatch(t, fromJSON, fromYAML)
	checkValues(t, values, drawRelated(t))
}

func checkValues(t require.TestingT, values *kmetal.Values, related kmetal.Related) {
	findings := kmetal.ValidateValues(values, related)
	assertNoMarker(t, fmt.Sprint(findings))
	assert.Empty(t, kmetal.ValidateValuesUpdate(values, values))
	if !findings.HasErrors() {
		again, _ := kmetal.ParseValues(toJSON(t, values))
		assert.Equal(t, findings, kmetal.ValidateValues(again, related), "a round trip changes nothing")
	}
}

func statusProperty(t *rapid.T) {
	observation := rapid.SampledFrom([]kmetal.Observation{current, older, unwell, {}, {InstalledVersion: "2", Healthy: true, Failed: true}})
	platform := &kmetal.KMetal{Status: kmetal.Status{Version: "v1"}}
	for range rapid.IntRange(1, 4).Draw(t, "rounds") {
		observed, halt := observations{}, len(release.Components)
		for i, component := range slices.Backward(release.Components) {
			if observed[component.Name] = observation.Draw(t, component.Name); observed[component.Name] != current {
				halt = i
			}
		}
		status, err := kmetal.NextStatus(platform, release, observed, noon)
		require.NoError(t, err)
		for i, component := range status.Components {
			assert.Equal(t, i < halt, component.Phase == kmetal.PhaseReady)
			assert.Equal(t, i > halt, component.Phase == kmetal.PhasePending)
		}
		done := halt == len(release.Components)
		assert.Equal(t, halt > 0, meta.IsStatusConditionTrue(status.Conditions, kmetal.ConditionFluxReady))
		assert.Equal(t, done, meta.IsStatusConditionTrue(status.Conditions, kmetal.ConditionReady))
		assert.Equal(t, done || platform.Status.Version == "v2", status.Version == "v2")
		platform.Status = status
	}
}

func TestSpecProperties(t *testing.T)   { testkit.Property(t, specProperty) }
func TestUpdateProperties(t *testing.T) { testkit.Property(t, updateProperty) }
func TestValuesProperties(t *testing.T) { testkit.Property(t, valuesProperty) }
func TestStatusProperties(t *testing.T) { testkit.Property(t, statusProperty) }

func FuzzSpec(f *testing.F)   { testkit.Fuzz(f, specProperty) }
func FuzzUpdate(f *testing.F) { testkit.Fuzz(f, updateProperty) }
func FuzzValues(f *testing.F) { testkit.Fuzz(f, valuesProperty) }
func FuzzStatus(f *testing.F) { testkit.Fuzz(f, statusProperty) }

func FuzzParse(f *testing.F) {
	f.Add(edited(f, ""))
	f.Add(toYAML(f, edited(f, "OVN.podCIDR = fd00:48::/64,10.48.0.0/16; placement = {}")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if platform, findings := kmetal.Parse(data); platform == nil {
			assert.True(t, findings.HasErrors())
		} else {
			checkPlatform(t, platform, kmetal.Related{})
		}
	})
}

func FuzzParseValues(f *testing.F) {
	for _, c := range valuesCases {
		f.Add([]byte(c.edits))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if values, findings := kmetal.ParseValues(data); values == nil {
			assert.True(t, findings.HasErrors())
		} else {
			checkValues(t, values, kmetal.Related{})
		}
	})
}
