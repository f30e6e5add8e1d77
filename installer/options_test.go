package installer_test

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/installer"
)

func TestModesAndTheirFields(t *testing.T) {
	options := lab(t, wholeDisk, "availableModes: [single-node]").Options(nil)
	var got []string
	for _, m := range options.Modes {
		assert.Equal(t, m.Available, m.Reason == "")
		assert.Equal(t, m.Storage.CephOffered, m.Storage.CephReason == "")
		got = append(got, fmt.Sprintln(m.Mode, m.NodeYAMLMode, m.Available, m.Sections, len(m.Fields), len(m.Services), m.Topologies, m.Storage.CephDiskSuffices))
	}
	assert.Equal(t, []string{
		"single-node single-node true [region services network storage hostReservation time advanced] 12 3 [routed-host] false\n",
		"hyperconverged-init ha-init false [region services network networks links cluster storage hostReservation time advanced] 18 4 [routed-host bridged] true\n",
		"hyperconverged-join join false [links cluster storage hostReservation time advanced] 10 0 [] true\n",
		"disaggregated-control-plane  false [] 0 0 [] false\n",
	}, got)
	assert.Equal(t, options.Modes[0].Services, options.Services)
	assert.Equal(t, options.Modes[0].Topologies, options.Topologies)
}

func TestOldClientsAreOfferedASingleNodeOnly(t *testing.T) {
	for _, profile := range lab(t, "", "").Options(nil).Profiles {
		assert.Equal(t, profile.Profile == installer.ProfileSingleNode, profile.Available)
	}
}

func TestAnUnknownMachineGetsNoSuggestions(t *testing.T) {
	options := lab(t, "{oobInterface: null, cpuThreads: 0}", "").Options(nil)
	m := options.Modes[1]
	assert.Nil(t, options.Time)
	assert.Nil(t, m.HostReservation)
	assert.Nil(t, m.Cluster.Management)
	assert.Nil(t, m.Cluster.SuggestedNetworks)
	assert.Nil(t, m.Provider.Choices[0].StaticRoutes)
	assert.Equal(t, "The management network could not be read.", m.Cluster.SuggestedVIPsReason)
	assert.Equal(t, "This node's networks could not be read. Enter a free range.", m.Network.FloatingIPs.SuggestedReason)
}

func TestFloatingSuggestion(t *testing.T) {
	for facts, want := range map[string]string{
		"":                     "Route 10.200.0.0/24 to this node on your LAN router.",
		onLAN("10.200.0.9/30"): "10.200.0.0/24 is in use. Route 10.201.0.0/24 to this node on your LAN router.",
		onLAN("10.0.0.9/8"):    "10.200.0.0/24 and 3 more are in use. Route 172.29.200.0/24 to this node on your LAN router.",
		onLAN("10.0.0.9/8", "172.16.0.9/12", "192.168.0.9/16"): "Every candidate range is in use on this node. Enter a free range.",
	} {
		assert.Equal(t, want, lab(t, facts, "").Options(nil).Modes[0].Network.FloatingIPs.SuggestedReason)
	}
}

func TestVIPSuggestion(t *testing.T) {
	const probed = " Probed with ARP when you validate."
	for _, c := range []struct{ facts, first, last, reason string }{
		{onLAN("10.0.0.5/24"), "10.0.0.240", "10.0.0.246", "A block at the top of 10.0.0.0/24." + probed},
		{onLAN("10.0.0.5/27"), "10.0.0.16", "10.0.0.22", "A block at the top of 10.0.0.0/27." + probed},
		{onLAN("10.0.0.5/28"), "10.0.0.8", "10.0.0.14", "A block at the top of 10.0.0.0/28." + probed},
		{onLAN("10.0.0.5/0"), "255.255.255.240", "255.255.255.246", "A block at the top of 0.0.0.0/0." + probed},
		{onLAN("10.0.0.241/24", "10.0.0.244/24"), "10.0.0.234", "10.0.0.240", "A block moved down to avoid 10.0.0.244." + probed},
		{onLAN("10.0.0.5/28", "10.0.0.12/28"), "10.0.0.7", "10.0.0.14", "The highest free addresses of 10.0.0.0/28." + probed},
		{facts: onLAN("10.0.0.5/29"), reason: "10.0.0.0/29 has 5 free addresses; the VIPs need 7."},
		{facts: onLAN("10.0.0.5/31"), reason: "10.0.0.4/31 has 0 free addresses; the VIPs need 7."},
	} {
		cluster := lab(t, c.facts, "").Options(nil).Modes[1].Cluster
		assert.Equal(t, c.reason, cluster.SuggestedVIPsReason)
		var got [2]string
		if vips := cluster.SuggestedVIPs; vips != nil {
			got = [2]string{vips.API, vips.ProviderGW}
		}
		assert.Equal(t, [2]string{c.first, c.last}, got)
	}
}

func TestADraftSteersSuggestionsAndRouterInstructions(t *testing.T) {
	draft := &installer.Draft{
		Network:  installer.Network{DefaultVPCCIDR: "10.200.0.0/16", FloatingIPCIDRs: []string{"10.90.0.0/15", "junk", "10.93.0.0/29"}},
		Networks: installer.Networks{VIPs: installer.VIPs{ProviderGW: "192.168.7.99"}},
	}
	modes := lab(t, "", "").Options(draft).Modes
	assert.Equal(t, "[10.201.0.0/24]", fmt.Sprint(modes[0].Network.FloatingIPs.Suggested))
	assert.Equal(t, "On your LAN router, add static routes: 10.90.0.0/15 via 192.168.7.5, 10.93.0.0/29 via 192.168.7.5.", modes[0].Provider.Choices[0].Configure)
	assert.Equal(t, "192.168.7.99", modes[1].Provider.Choices[0].StaticRoutes[1].Via.String())
	assert.Equal(t, "On your router, serve 10.90.0.1/15, 10.93.0.1/29 on the provider VLAN.", modes[1].Provider.Choices[1].Configure)

	networks := modes[1].Cluster.SuggestedNetworks
	assert.Equal(t, "10.92.0.0/24 10.94.0.0/24", fmt.Sprint(networks.Storage.CIDR, networks.Overlay.CIDR))
	assert.Equal(t, "10.90.0.0/24 overlaps a floating IP range. A /24 fits up to 250 nodes.", networks.Storage.Reason)
}

func TestTimeServersComeFromTheManagementLease(t *testing.T) {
	const nics = `interfaces: [{name: other, kind: ethernet, dhcpNtpServers: [10.9.9.9]}, {name: mgmt0, kind: ethernet, addresses: [10.0.0.5/24], dhcpNtpServers: [%s]}]`
	leased := lab(t, fmt.Sprintf(nics, "10.0.0.2, 0.0.0.0, 10.0.0.1, 10.0.0.2"), "").Options(nil).Time
	assert.Equal(t, "dhcp [10.0.0.2 10.0.0.1]", fmt.Sprint(leased.SuggestedSource, " ", leased.Suggested))
	assert.Equal(t, "pool", lab(t, fmt.Sprintf(nics, "0.0.0.0"), "").Options(nil).Time.SuggestedSource)
}

func TestDefaultReservation(t *testing.T) {
	for _, c := range []struct {
		name            string
		threads, memory int64
		want            installer.Resources
	}{
		{"grows with the machine", 96, 100_000, installer.Resources{CPUThreads: 5, MemoryMiB: 8192 + 12*256}},
		{"is capped at half", 3, 9000, installer.Resources{CPUThreads: 1, MemoryMiB: 4500}},
		{"keeps the minimum", 1, 3000, installer.Resources{CPUThreads: 1, MemoryMiB: 2048}},
		{"never exceeds the machine", 1, 512, installer.Resources{CPUThreads: 1, MemoryMiB: 512}},
	} {
		inst := lab(t, fmt.Sprintf("{cpuThreads: %d, memoryBytes: %d}", c.threads, c.memory*mib+5), "")
		assert.Equal(t, c.want, inst.Options(nil).Modes[0].HostReservation.Default, c.name)
	}
}

func TestNewDraft(t *testing.T) {
	inst := lab(t, `{install: {mode: hyperconverged-init}, interfaces: [{name: mgmt0, kind: ethernet, maxMtu: 4000, addresses: [192.168.7.5/24]}]}`, "")
	draft, err := inst.NewDraft("")
	require.NoError(t, err)
	assert.Equal(t, installer.HyperconvergedInit, draft.Mode)
	assert.Equal(t, 4000, *draft.Networks.Storage.MTU, "the management NIC takes no more")
	assert.Zero(t, draft.HostReservation)
	assertPlaces(t, "vip-unprobed networks.vips; shared-management-nic links", inst.Validate(draft, nil))

	_, err = inst.NewDraft("cluster")
	require.ErrorAs(t, err, new(*finding.InvalidError))
}

func TestAnInstallerSharesNothingWithItsCaller(t *testing.T) {
	catalog := allModes()
	facts, _ := installer.ParseFacts([]byte(labFacts))
	inst, err := installer.New(catalog, *facts)
	require.NoError(t, err)
	options := inst.Options(nil)
	before := toJSON(t, options)

	catalog.FloatingCandidates[0], catalog.Services[0].Key, facts.Install.OSDiskLayout = netip.Prefix{}, "x", installer.WholeDisk
	options.Steps[0].Name, options.Modes[0].Fields[0], options.Time.Suggested[0], options.Modes[1].Storage.MDLevels[0].Level = "x", "x", "x", 9
	assert.JSONEq(t, string(before), string(toJSON(t, inst.Options(nil))))
}
