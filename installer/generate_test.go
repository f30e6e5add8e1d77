package installer_test

import (
	"fmt"
	"net/netip"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/installer"
)

// marker is planted in secrets, and must show up in node.yaml only.
const marker = "s3cr3tMARK"

func pick[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "pick") }

func between(t *rapid.T, least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }

// rarely shrinks towards false. rapid favours the ends of a range, so true lies inside it.
func rarely(t *rapid.T) bool { return between(t, 0, 9) == 5 }

// genPrefix aims at the catalog's candidates, so that suggestions have to step aside.
func genPrefix(t *rapid.T, shortest int) netip.Prefix {
	start := pick(t, [2]byte{192, 168}, [2]byte{10, 200}, [2]byte{10, 201}, [2]byte{10, 90}, [2]byte{10, 92}, [2]byte{172, 29}, [2]byte{172, 30}, [2]byte{10, 160})
	addr := netip.AddrFrom4([4]byte{start[0], start[1], pick[byte](t, 0, 90, 200, 255), rapid.Byte().Draw(t, "host")})
	return netip.PrefixFrom(addr, pick(t, 24, 28, 27, 16, between(t, shortest, 32)))
}

// genFacts makes a known machine with nothing wrong that a draft could not avoid.
func genFacts(t *rapid.T) installer.Facts {
	own := genPrefix(t, 16)
	neighbour := func() netip.Addr {
		octets := own.Addr().As4()
		octets[3] = pick(t, octets[3]^byte(between(t, 0, 15)&15), byte(between(t, 225, 255)&255))
		return netip.AddrFrom4(octets)
	}
	facts := installer.Facts{
		CPUThreads: between(t, 0, 256), MemoryBytes: int64(between(t, 0, 1<<20)) * mib, OOBInterface: "oob",
		Install: &installer.InstallRecord{OSDiskLayout: pick(t, installer.ComputeTail, "", installer.WholeDisk)},
		Interfaces: []installer.Interface{{
			Name: "oob", Kind: installer.InterfaceEthernet, MaxMTU: pick(t, 0, 1500, 9216), Addresses: []netip.Prefix{own},
			DHCPNTPServers: rapid.SliceOfN(rapid.SampledFrom([]string{"10.0.0.1", "0.0.0.0", "no", "NO", "a b", "::1"}), 0, 4).Draw(t, "ntp"),
		}},
	}
	for i := range between(t, 2, 4) {
		nic := installer.Interface{Name: fmt.Sprint(pick(t, "eth", "a-name-longer-than-the-kernel-takes", "0", "a: #"), i), Kind: installer.InterfaceEthernet, Carrier: !rarely(t)}
		for range between(t, 0, 2) {
			nic.Addresses = append(nic.Addresses, pick(t, genPrefix(t, 8), netip.PrefixFrom(neighbour(), 32)))
		}
		facts.Interfaces = append(facts.Interfaces, nic)
	}
	for range between(t, 0, 6) {
		facts.Routes = append(facts.Routes, installer.Route{Destination: genPrefix(t, 0).Masked(), Gateway: neighbour(), Interface: pick(t, facts.Interfaces...).Name})
	}
	for i := range between(t, 1, 8) {
		disk := installer.Disk{Name: fmt.Sprint("d", i), SizeBytes: pick(t, 100*gib, 0, 32*gib, 1<<50), Rotational: rarely(t)}
		if between(t, 0, 1) == 1 {
			disk.ByID = []string{fmt.Sprintf("/dev/disk/by-id/%d-%s", i, rapid.String().Draw(t, "id"))}
		}
		facts.Disks = append(facts.Disks, disk)
	}
	return facts
}

func genInstaller(t *rapid.T) (*installer.Installer, installer.Facts) {
	facts := genFacts(t)
	inst, err := installer.New(allModes(), facts)
	require.NoError(t, err)
	return inst, facts
}

// genDraft answers as a careful person would, so most of its drafts are valid.
func genDraft(t *rapid.T, inst *installer.Installer, facts installer.Facts) *installer.Draft {
	draft, err := inst.NewDraft(pick(t, allModes().AvailableModes...))
	require.NoError(t, err)
	genStorage(t, draft, facts.Disks)
	if draft.Mode != installer.SingleNode && between(t, 0, 1) == 1 {
		draft.Links = []installer.Link{{
			Name: pick(t, "data", "on", "007", "1e3"), Kind: installer.InterfaceBond, Members: []string{facts.Interfaces[1].Name, facts.Interfaces[2].Name},
			Purposes: rapid.Permutation([]installer.Purpose{"storage", "overlay", "provider"}).Draw(t, "purposes")[:between(t, 1, 3)],
		}}
	}
	if draft.Mode == installer.HyperconvergedJoin {
		token := rapid.StringMatching(`[!-~é😀]{0,4}`).Draw(t, "token") + marker
		draft.Cluster = installer.Cluster{JoinAddress: pick(t, "api.example:443", "null", "203.0.113.1"), JoinToken: installer.Token(token), CAFingerprint: fingerprint}
		return draft
	}
	draft.Region, draft.Services = pick(t, "", "no", "0x10", "2026-01-01"), pick(t, nil, map[string]bool{"loadBalancer": false})
	if draft.Mode == installer.HyperconvergedInit && between(t, 0, 1) == 1 {
		draft.Network.Topology, draft.Networks.ProviderVLAN, draft.Networks.VIPs.ProviderGW = installer.Bridged, new(between(t, 1, 4094)), ""
	}
	return draft
}

func genStorage(t *rapid.T, draft *installer.Draft, disks []installer.Disk) {
	var paths []string
	for _, disk := range disks {
		paths = append(paths, pick(t, append([]string{"/dev/" + disk.Name}, disk.ByID...)...))
	}
	if len(paths) >= 4 && between(t, 0, 1) == 1 {
		draft.Storage.MDArrays = []installer.MDArray{{Name: "1", Level: new(pick(t, 0, 1, 5, 6, 10)), Members: paths[:4]}}
		paths = append([]string{"/dev/md/1"}, paths[4:]...)
	}
	if rarely(t) {
		draft.Storage.DataDisks = paths
		return
	}
	for _, path := range paths {
		disk := installer.DataDisk{Device: path, Use: installer.UseCompute}
		if draft.Mode != installer.SingleNode && path != "/dev/md/1" {
			disk.Use = pick(t, installer.UseCompute, installer.UseCeph)
		}
		draft.Storage.Disks = append(draft.Storage.Disks, disk)
	}
}

// spoil makes up to three mistakes, of the kinds that reach the rules across fields.
func spoil(t *rapid.T, d *installer.Draft, facts installer.Facts) {
	text := func() string {
		return pick(t, "", genPrefix(t, 0).Masked().String(), genPrefix(t, 0).Addr().String(), d.Networks.VIPs.API, "/dev/d0", "/dev/md/1", "oob", rapid.String().Draw(t, "text"))
	}
	number := func() *int { return pick(t, nil, new(0), new(90), new(between(t, -1, 10000))) }
	mistakes := []func(){
		func() {
			d.Mode = pick(t, append(allModes().AvailableModes, "", "join", installer.DisaggregatedControlPlane)...)
		},
		func() { d.Network.Topology = pick(t, installer.Bridged, installer.RoutedHost, "", "nat") },
		func() { d.Network.FloatingIPCIDRs = append(d.Network.FloatingIPCIDRs, text()) },
		func() { d.Services = map[string]bool{text(): true} },
		func() {
			*pick(t, &d.Region, &d.Network.DefaultVPCCIDR, &d.Networks.Storage.CIDR, &d.Networks.Overlay.CIDR, &d.Networks.VIPs.OVNSB, &d.Networks.VIPs.ProviderGW, &d.Cluster.JoinAddress) = text()
		},
		func() {
			*pick(t, &d.Networks.Storage.VLAN, &d.Networks.Overlay.VLAN, &d.Networks.Overlay.MTU, &d.Networks.ProviderVLAN, &d.Cluster.PlannedSize, &d.HostReservation.CPUThreads, &d.HostReservation.MemoryMiB) = number()
		},
		func() {
			members := []string{pick(t, facts.Interfaces...).Name, text()}[:between(t, 0, 2)]
			d.Links = append(d.Links, installer.Link{Name: text(), Kind: pick[installer.InterfaceKind](t, "bond", "ethernet", ""), Members: members, Purposes: []installer.Purpose{"storage"}})
		},
		func() {
			d.Storage.Disks = append(d.Storage.Disks, installer.DataDisk{Device: text(), Use: pick(t, installer.UseCeph, installer.UseCompute, ""), Class: text()})
		},
		func() {
			d.Storage.MDArrays = append(d.Storage.MDArrays, installer.MDArray{Name: pick(t, "1", text()), Level: number(), Members: []string{text(), text()}})
		},
		func() {
			entry := installer.DataDisk{
				Match: genMatch(t), Count: genCount(t), Use: pick(t, installer.UseCompute, installer.UseCeph),
				Class: pick(t, "", "fast"),
			}
			d.Storage.Disks = append(d.Storage.Disks[:len(d.Storage.Disks)/2], entry)
		},
		func() { d.Time.NTPServers = append(d.Time.NTPServers, text()) },
		func() { d.Cluster.JoinToken = marker + pick[installer.Token](t, " ", "\n", "") },
		func() { d.Advanced.UpgradesMirrorURL = "https://me:" + marker + "@example.com" },
	}
	for range between(t, 0, 3) {
		pick(t, mistakes...)()
	}
}
