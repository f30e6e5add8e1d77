package installer

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/netplan"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// host is the facts, arranged for the questions that rules and suggestions ask.
type host struct {
	name   string
	record InstallRecord
	noKVM  bool
	// isAny is set if there are no facts at all, and none are expected.
	isAny                     bool
	disksUnknown, layoutKnown bool
	// size is zero unless both threads and memory are known.
	size Resources
	// oob is zero if no interface has the name oobName.
	oob     Interface
	oobName string
	// address is the node's own, with the management network's length.
	// It is valid only if the machine is known.
	address    netip.Prefix
	interfaces []Interface
	// disks has each disk under every path that names it.
	disks map[string]*Disk
	// networks are the ranges that the node is on or has a route to.
	networks []usedRange
	// taken are the node's addresses and its routes' gateways.
	taken netplan.Set[string]
	own   map[netip.Addr]bool
}

// usedRange is a range that a new network must keep clear of.
type usedRange = netplan.Entry[rangeUser]

// rangeUser says who has a range.
type rangeUser struct {
	// name finishes the sentence "10.0.0.0/24 overlaps ...".
	name   string
	prefix netip.Prefix
	// nic is the interface of an address or a route.
	nic string
}

func used(prefix netip.Prefix, name string) usedRange {
	return netplan.PrefixEntry(prefix, rangeUser{name: name, prefix: prefix.Masked()})
}

func usedOn(prefix netip.Prefix, what, nic string) usedRange {
	entry := used(prefix, what)
	if nic != "" {
		entry.Label.name, entry.Label.nic = what+" on "+clipNICName(nic), nic
	}
	return entry
}

// clipNICName cuts a name to the kernel's limit, which keeps reasons short.
func clipNICName(name string) string {
	const limit = 15
	if runes := []rune(name); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return name
}

func newHost(facts Facts) *host {
	h := &host{name: facts.Hostname, oobName: facts.OOBInterface, noKVM: facts.KVM != nil && !*facts.KVM, disks: map[string]*Disk{}}
	if facts.Install != nil {
		h.record = *facts.Install
	}
	h.disksUnknown, h.layoutKnown = facts.Disks == nil, h.record.OSDiskLayout != ""
	h.record.OSDiskLayout = cmp.Or(h.record.OSDiskLayout, ComputeTail)
	if facts.CPUThreads > 0 && facts.MemoryBytes >= mebibyte {
		h.size = Resources{CPUThreads: facts.CPUThreads, MemoryMiB: int(facts.MemoryBytes / mebibyte)}
	}
	for _, nic := range facts.Interfaces {
		nic.Addresses = slices.DeleteFunc(slices.Clone(nic.Addresses), func(p netip.Prefix) bool { return !p.Addr().Is4() })
		nic.DHCPNTPServers = slices.Clone(nic.DHCPNTPServers)
		h.interfaces = append(h.interfaces, nic)
	}
	if h.oob, _ = h.nic(facts.OOBInterface); len(h.oob.Addresses) > 0 {
		h.address = h.oob.Addresses[0]
	}
	for _, disk := range facts.Disks {
		disk.ByID, disk.Signatures = slices.Clone(disk.ByID), slices.Clone(disk.Signatures)
		for _, path := range append([]string{disk.path()}, disk.ByID...) {
			h.disks[path] = &disk
		}
	}
	h.listNetworks(facts.Routes)
	h.listAddresses(facts.Routes)
	return h
}

func (h *host) listNetworks(routes []Route) {
	if h.known() {
		h.networks = append(h.networks, used(h.address, "the management network"))
	}
	for _, nic := range h.interfaces {
		if nic.Kind == InterfaceLoopback {
			continue
		}
		for _, address := range nic.Addresses {
			h.networks = append(h.networks, usedOn(address, "an address", nic.Name))
		}
	}
	for _, route := range routes {
		// Anything shorter is a default route, such as a VPN's 0.0.0.0/1.
		if route.Destination.Addr().Is4() && route.Destination.Bits() >= 8 {
			h.networks = append(h.networks, usedOn(route.Destination, "a route", route.Interface))
		}
	}
}

func (h *host) listAddresses(routes []Route) {
	var taken []netplan.Entry[string]
	h.own = map[netip.Addr]bool{}
	for _, nic := range h.interfaces {
		for _, address := range nic.Addresses {
			h.own[address.Addr()] = true
			taken = append(taken, netplan.AddrEntry(address.Addr(), "this node's address on "+nic.Name))
		}
	}
	for _, route := range routes {
		if route.Gateway.Is4() {
			taken = append(taken, netplan.AddrEntry(route.Gateway, "the gateway of the route to "+route.Destination.String()))
		}
	}
	h.taken = netplan.NewSet(taken...)
}

// assuming returns the host as a draft describes it, where the facts say nothing. The
// rules then find nothing against what cannot be known.
func (h host) assuming(d *Draft) *host {
	if !h.layoutKnown {
		h.record.OSDiskLayout = cmp.Or(d.Storage.osDiskLayout, ComputeTail)
	}
	if h.disksUnknown {
		h.disks = map[string]*Disk{}
		for _, path := range d.Storage.namedDevices() {
			if name, ok := strings.CutPrefix(path, "/dev/"); ok && name != "" && !strings.HasPrefix(name, "md/") {
				h.disks[path] = &Disk{Name: name}
			}
		}
	}
	if h.isAny {
		h.interfaces = nil
		for _, link := range d.Links {
			for _, name := range link.Members {
				h.interfaces = append(h.interfaces, Interface{Name: name, Kind: InterfaceEthernet, Carrier: true})
			}
		}
	}
	return &h
}

func (h *host) known() bool { return h.address.IsValid() }

func (h *host) management() netip.Prefix { return h.address.Masked() }

func (h *host) nic(name string) (Interface, bool) {
	return find(h.interfaces, func(nic Interface) bool { return nic.Name == name })
}

// carriesManagement reports whether nic is the OOB NIC or one of its ports.
func (h *host) carriesManagement(nic Interface) bool {
	return h.oob.Name != "" && (nic.Name == h.oob.Name || nic.Master == h.oob.Name)
}

// tightestNIC returns the matching interface with the lowest known maximum MTU.
func (h *host) tightestNIC(match func(Interface) bool) (tightest Interface, ok bool) {
	for _, nic := range h.interfaces {
		if nic.MaxMTU > 0 && match(nic) && (!ok || nic.MaxMTU < tightest.MaxMTU) {
			tightest, ok = nic, true
		}
	}
	return tightest, ok
}

func (d *Disk) path() string { return "/dev/" + d.Name }

// stablePath names the disk in a way that survives a reboot, where there is one.
func (d *Disk) stablePath() string {
	if len(d.ByID) > 0 {
		return d.ByID[0]
	}
	return d.path()
}
