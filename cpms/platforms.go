package cpms

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
)

// platform is all that differs between clouds, but for the shape of their domains.
type platform struct {
	name Platform
	// kind is that of its provider spec, and list its key in failureDomains.
	kind, list string
	read       func(*source.Node, *field.Path) (view, decode.Result)
	// zone is where a provider spec holds its zone.
	zone []string
	// bootImage is left out of comparisons; "*" stands for each item of a list.
	bootImage []string
	// byName says that a domain only names an entry of the Infrastructure object.
	byName bool
}

const openStackKind = "OpenstackProviderSpec"

// The operator reads a provider spec with encoding/json's habits. Only OpenStack's is
// modelled in full, so only there is an unknown key known to be one.
var (
	openStackReading = decode.Options{Lenient: true, FoldCase: true, NumbersAsText: true}
	partialReading   = decode.Options{Open: true, FoldCase: true, NumbersAsText: true}
)

var platforms = []platform{
	{
		name: AWS, kind: "AWSMachineProviderConfig", list: "aws", read: reader[awsSpec](partialReading),
		zone: []string{"placement", "availabilityZone"}, bootImage: []string{"ami"},
	},
	{
		name: Azure, kind: "AzureMachineProviderSpec", list: "azure", read: reader[azureSpec](partialReading),
		zone: []string{"zone"}, bootImage: []string{"image"},
	},
	{
		name: GCP, kind: "GCPMachineProviderSpec", list: "gcp", read: reader[gcpSpec](partialReading),
		zone: []string{"zone"}, bootImage: []string{"disks", "*", "image"},
	},
	{name: Nutanix, kind: "NutanixMachineProviderConfig", list: "nutanix", read: reader[opaqueSpec](partialReading), byName: true},
	{
		name: OpenStack, kind: openStackKind, list: "openstack", read: reader[OpenStackProviderSpec](openStackReading),
		zone: []string{"availabilityZone"},
	},
	{name: VSphere, kind: "VSphereMachineProviderSpec", list: "vsphere", read: reader[vSphereSpec](partialReading), byName: true},
}

// generic is the platform of every other kind of provider spec.
var generic = platform{read: reader[opaqueSpec](partialReading)}

// platformOfKind returns &generic for an unknown kind.
func platformOfKind(kind string) *platform {
	for i := range platforms {
		if platforms[i].kind == kind {
			return &platforms[i]
		}
	}
	return &generic
}

// platformNamed returns &generic for a platform without failure domains.
func platformNamed(name Platform) *platform {
	for i := range platforms {
		if platforms[i].name == name {
			return &platforms[i]
		}
	}
	return &generic
}

// hasZones reports whether a provider spec alone tells its failure domain.
func (p *platform) hasZones() bool { return p.zone != nil }

// view is the typed part of a provider spec.
type view interface {
	domain() Domain
	validate(path *field.Path) finding.List
}

func reader[T any, P interface {
	*T
	view
}](opts decode.Options) func(*source.Node, *field.Path) (view, decode.Result) {
	return func(root *source.Node, path *field.Path) (view, decode.Result) {
		spec, placed := new(T), opts
		placed.Path = path
		return P(spec), decode.Node(root, spec, placed)
	}
}

func (s *OpenStackProviderSpec) domain() Domain {
	volume := valueOr(s.RootVolume, RootVolume{})
	return Domain{Platform: OpenStack, Zone: s.AvailabilityZone, VolumeZone: volume.AvailabilityZone, VolumeType: volume.VolumeType}
}

type awsSpec struct {
	Placement struct {
		AvailabilityZone string `json:"availabilityZone"`
	} `json:"placement"`
	Subnet awsReference `json:"subnet"`
}

// awsReference is an [AWSSubnet] as a provider spec has it, without the type.
type awsReference struct {
	ID      *string     `json:"id,omitempty"`
	ARN     *string     `json:"arn,omitempty"`
	Filters []AWSFilter `json:"filters,omitzero"`
}

func (s *awsSpec) domain() Domain {
	d := Domain{Platform: AWS, Zone: s.Placement.AvailabilityZone}
	switch subnet := s.Subnet; {
	case subnet.ID != nil:
		d.AWSSubnet = &AWSSubnet{Type: "ID", ID: subnet.ID}
	case subnet.Filters != nil:
		d.AWSSubnet = &AWSSubnet{Type: "Filters", Filters: subnet.Filters}
	case subnet.ARN != nil:
		d.AWSSubnet = &AWSSubnet{Type: "ARN", ARN: subnet.ARN}
	}
	return d
}

type azureSpec struct {
	Zone                 string `json:"zone"`
	Subnet               string `json:"subnet"`
	InternalLoadBalancer string `json:"internalLoadBalancer"`
}

func (s *azureSpec) domain() Domain {
	return Domain{Platform: Azure, Zone: s.Zone, AzureSubnet: s.Subnet}
}

type gcpSpec struct {
	Zone        string   `json:"zone"`
	TargetPools []string `json:"targetPools"`
}

func (s *gcpSpec) domain() Domain { return Domain{Platform: GCP, Zone: s.Zone} }

type vSphereSpec struct {
	Network struct {
		Devices []struct {
			NetworkName string `json:"networkName"`
		} `json:"devices"`
	} `json:"network"`
	Workspace struct {
		Server     string `json:"server"`
		Datacenter string `json:"datacenter"`
		Datastore  string `json:"datastore"`
	} `json:"workspace"`
}

func (*vSphereSpec) domain() Domain { return Domain{} }

// opaqueSpec is a provider spec of which nothing is read but the kind.
type opaqueSpec struct {
	Kind string `json:"kind"`
}

func (*opaqueSpec) domain() Domain { return Domain{} }

// written returns the domains of the list that platform names, as they are written.
func (f *FailureDomains) written() []Domain {
	var domains []Domain
	switch f.platform() {
	case AWS:
		for _, d := range f.AWS {
			zone := valueOr(d.Placement, AWSPlacement{}).AvailabilityZone
			domains = append(domains, Domain{Platform: AWS, Zone: valueOr(zone, ""), AWSSubnet: d.Subnet.DeepCopy()})
		}
	case Azure:
		for _, d := range f.Azure {
			domains = append(domains, Domain{Platform: Azure, Zone: valueOr(d.Zone, ""), AzureSubnet: valueOr(d.Subnet, "")})
		}
	case GCP:
		for _, d := range f.GCP {
			domains = append(domains, Domain{Platform: GCP, Zone: valueOr(d.Zone, "")})
		}
	case OpenStack:
		for _, d := range f.OpenStack {
			volume := valueOr(d.RootVolume, RootVolumeDomain{})
			domains = append(domains, Domain{
				Platform: OpenStack, Zone: valueOr(d.AvailabilityZone, ""),
				VolumeZone: valueOr(volume.AvailabilityZone, ""), VolumeType: valueOr(volume.VolumeType, ""),
			})
		}
	}
	return domains
}

func (f *FailureDomains) platform() Platform {
	if f == nil {
		return ""
	}
	return valueOr(f.Platform, "")
}

// size returns the length of a platform's list, and whether the list is there at all.
func (f *FailureDomains) size(name Platform) (n int, given bool) {
	switch name {
	case AWS:
		return len(f.AWS), f.AWS != nil
	case Azure:
		return len(f.Azure), f.Azure != nil
	case GCP:
		return len(f.GCP), f.GCP != nil
	case Nutanix:
		return len(f.Nutanix), f.Nutanix != nil
	case OpenStack:
		return len(f.OpenStack), f.OpenStack != nil
	case VSphere:
		return len(f.VSphere), f.VSphere != nil
	}
	return 0, false
}

// add lists d, and returns the entry that it made.
func (f *FailureDomains) add(d Domain) any {
	f.Platform = &d.Platform
	switch d.Platform {
	case AWS:
		entry := AWSFailureDomain{Subnet: d.AWSSubnet}
		if d.Zone != "" || d.AWSSubnet == nil {
			entry.Placement = &AWSPlacement{AvailabilityZone: &d.Zone}
		}
		return push(&f.AWS, entry)
	case Azure:
		return push(&f.Azure, AzureFailureDomain{Zone: &d.Zone, Subnet: nilIfEmpty(d.AzureSubnet)})
	case GCP:
		return push(&f.GCP, GCPFailureDomain{Zone: &d.Zone})
	case OpenStack:
		entry := OpenStackFailureDomain{AvailabilityZone: nilIfEmpty(d.Zone)}
		if d.hasVolume() {
			entry.RootVolume = &RootVolumeDomain{AvailabilityZone: nilIfEmpty(d.VolumeZone), VolumeType: nilIfEmpty(d.VolumeType)}
		}
		return push(&f.OpenStack, entry)
	}
	return nil
}

func push[T any](list *[]T, entry T) T {
	*list = append(*list, entry)
	return entry
}
