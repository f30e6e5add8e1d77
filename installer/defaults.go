package installer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/machinespec/machinespec/internal/check"
)

const (
	untagged   = 0
	defaultMTU = 1500
)

// Default fills in what draft leaves out and its mode has a default for. It changes
// no finding. The host reservation that it writes counts the draft's Ceph disks, and
// stays as it is if they change later.
func (in *Installer) Default(draft *Draft) {
	if draft == nil {
		return
	}
	in = in.forDraft(draft)
	draft.Mode = in.modeOf(draft.Mode)
	m, known := specOf(draft.Mode)
	if !known {
		return
	}
	in.defaultAnswers(draft, m)
	if reservation := in.reservation(m, draft.Storage.cephOSDs()); reservation != nil {
		fill(&draft.HostReservation.CPUThreads, reservation.Default.CPUThreads)
		fill(&draft.HostReservation.MemoryMiB, reservation.Default.MemoryMiB)
	}
}

func (in *Installer) modeOf(given Mode) Mode { return cmp.Or(given, in.host.record.Mode, SingleNode) }

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

// defaultAnswers fills in every default but the host reservation.
func (in *Installer) defaultAnswers(d *Draft, m modeSpec) {
	d.Profile = cmp.Or(d.Profile, m.profile)
	if m.preview() {
		return
	}
	if m.founds() {
		in.defaultCloud(d)
	}
	if m.mode == HyperconvergedInit {
		for _, network := range []*PurposeNetwork{&d.Networks.Storage, &d.Networks.Overlay} {
			fill(&network.VLAN, untagged)
			fill(&network.MTU, defaultMTU)
		}
		fill(&d.Cluster.PlannedSize, in.catalog.DefaultPlannedSize)
	}
	for i, link := range d.Links {
		if link.Kind == InterfaceBond {
			d.Links[i].BondMode = cmp.Or(link.BondMode, in.catalog.BondModes[0])
		}
	}
	devices := in.devicesOf(&d.Storage)
	for i, disk := range d.Storage.Disks {
		if device, ok := devices.resolve(disk.Device); ok && disk.Use == UseCompute {
			d.Storage.Disks[i].Class = cmp.Or(disk.Class, device.defaultClass())
		}
	}
	if time := in.suggestTime(); time != nil && len(d.Time.NTPServers) == 0 {
		d.Time.NTPServers = time.Suggested
	}
	fill(&d.Advanced.DevMode, m.mode == SingleNode)
}

// defaultCloud fills in what a joiner would adopt from its cluster.
func (in *Installer) defaultCloud(d *Draft) {
	d.Region = cmp.Or(d.Region, in.catalog.Region)
	services := map[string]bool{}
	for _, service := range in.catalog.servicesOf(d.Mode) {
		services[service.Key] = service.Default
	}
	maps.Copy(services, d.Services)
	d.Services = services
	d.Network.Topology = cmp.Or(d.Network.Topology, RoutedHost)
	d.Network.DefaultVPCCIDR = cmp.Or(d.Network.DefaultVPCCIDR, in.catalog.DefaultVPCCIDR.String())
	d.Advanced.UpgradesMirrorURL = cmp.Or(d.Advanced.UpgradesMirrorURL, in.catalog.UpgradesMirrorURL)
}

// NewDraft returns answers to start from: the mode's defaults and every suggestion.
// An empty mode means the preselected one, else single-node. Only an unknown mode is
// an error, a [*finding.InvalidError].
//
// The draft picks no disks or links, and leaves the host reservation to follow the
// Ceph disks. It is invalid where only a person can answer, as for a joiner.
func (in *Installer) NewDraft(mode Mode) (*Draft, error) {
	in = in.orDefault()
	draft := &Draft{Mode: in.modeOf(mode)}
	m, known := specOf(draft.Mode)
	if !known {
		return nil, check.Tags(draft, nil).Err()
	}
	s := in.suggest(nil)
	if m.founds() && s.floating.IsValid() {
		draft.Network.FloatingIPCIDRs = []string{s.floating.String()}
	}
	if m.mode == HyperconvergedInit && s.networks != nil {
		draft.Networks.Storage, draft.Networks.Overlay = in.onOOBNIC(s.networks.Storage), in.onOOBNIC(s.networks.Overlay)
	}
	if m.mode == HyperconvergedInit && s.vips != nil {
		draft.Networks.VIPs = *s.vips
	}
	in.defaultAnswers(draft, m)
	return draft, nil
}

// onOOBNIC fits a suggestion to a draft with no links, by lowering its MTU to what
// the management NIC takes.
func (in *Installer) onOOBNIC(s SuggestedNetwork) PurposeNetwork {
	network := PurposeNetwork{VLAN: new(s.VLAN), MTU: new(s.MTU)}
	if s.CIDR.IsValid() {
		network.CIDR = s.CIDR.String()
	}
	if nic, ok := in.host.tightestNIC(in.host.carriesManagement); ok {
		network.MTU = new(min(s.MTU, nic.MaxMTU))
	}
	return network
}

func (d Draft) clone() *Draft {
	d.Services = maps.Clone(d.Services)
	d.Network.FloatingIPCIDRs, d.Time.NTPServers = slices.Clone(d.Network.FloatingIPCIDRs), slices.Clone(d.Time.NTPServers)
	d.Storage.Disks, d.Storage.DataDisks = slices.Clone(d.Storage.Disks), slices.Clone(d.Storage.DataDisks)
	d.Advanced.DevMode = copyOf(d.Advanced.DevMode)
	for _, number := range []**int{
		&d.Networks.Storage.VLAN, &d.Networks.Storage.MTU, &d.Networks.Overlay.VLAN, &d.Networks.Overlay.MTU,
		&d.Networks.ProviderVLAN, &d.Cluster.PlannedSize, &d.HostReservation.CPUThreads, &d.HostReservation.MemoryMiB,
	} {
		*number = copyOf(*number)
	}
	d.Links = slices.Clone(d.Links)
	for i, link := range d.Links {
		d.Links[i].Members, d.Links[i].Purposes = slices.Clone(link.Members), slices.Clone(link.Purposes)
	}
	d.Storage.MDArrays = slices.Clone(d.Storage.MDArrays)
	for i, array := range d.Storage.MDArrays {
		d.Storage.MDArrays[i].Level, d.Storage.MDArrays[i].Members = copyOf(array.Level), slices.Clone(array.Members)
	}
	return &d
}
