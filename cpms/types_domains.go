package cpms

// Platform names a cloud, as OpenShift spells it.
type Platform string

// The platforms that have failure domains.
const (
	AWS       Platform = "AWS"
	Azure     Platform = "Azure"
	GCP       Platform = "GCP"
	Nutanix   Platform = "Nutanix"
	OpenStack Platform = "OpenStack"
	VSphere   Platform = "VSphere"
)

// FailureDomains lists the domains of one platform. A nil list is absent; an empty
// one is not.
type FailureDomains struct {
	// Platform names the one list that must be given, and must fit the provider spec's
	// kind. Only AWS, Azure, GCP, Nutanix, OpenStack and VSphere have a list; "" means
	// no failure domains.
	Platform *Platform `json:"platform,omitempty" validate:"required,oneof='' AWS Azure BareMetal GCP Libvirt OpenStack None VSphere oVirt IBMCloud KubeVirt EquinixMetal PowerVS AlibabaCloud Nutanix External"`
	// AWS lists availability zones and subnets.
	AWS []AWSFailureDomain `json:"aws,omitzero" validate:"dive"`
	// Azure lists zones and subnets.
	Azure []AzureFailureDomain `json:"azure,omitzero" validate:"dive"`
	// GCP lists zones.
	GCP []GCPFailureDomain `json:"gcp,omitzero" validate:"dive"`
	// Nutanix names failure domains of the cluster's Infrastructure object.
	Nutanix []NutanixFailureDomain `json:"nutanix,omitzero" validate:"dive"`
	// OpenStack lists compute zones, volume zones and volume types.
	OpenStack []OpenStackFailureDomain `json:"openstack,omitzero" validate:"dive"`
	// VSphere names failure domains of the cluster's Infrastructure object.
	VSphere []VSphereFailureDomain `json:"vsphere,omitzero" validate:"dive"`
}

// OpenStackFailureDomain overrides the provider spec's fields of the same names.
// It needs at least one key.
type OpenStackFailureDomain struct {
	// AvailabilityZone is the Nova zone of the server. Leave it out for the default zone.
	AvailabilityZone *string `json:"availabilityZone,omitempty" validate:"omitempty,min=1,max=63" format:"nova-zone"`
	// RootVolume places the boot volume. The provider spec must have a rootVolume too.
	RootVolume *RootVolumeDomain `json:"rootVolume,omitempty"`
}

// RootVolumeDomain places a boot volume.
type RootVolumeDomain struct {
	// AvailabilityZone is the Cinder zone of the volume. Current OpenShift requires it
	// when the domain has a compute zone.
	AvailabilityZone *string `json:"availabilityZone,omitempty" validate:"omitempty,min=1,max=63" format:"cinder-zone"`
	// VolumeType is the Cinder volume type. Current OpenShift requires it, even when
	// the provider spec has one.
	VolumeType *string `json:"volumeType,omitempty" validate:"omitempty,min=1,max=255"`
}

// AWSFailureDomain needs a placement, a subnet or both.
type AWSFailureDomain struct {
	// Placement holds the availability zone.
	Placement *AWSPlacement `json:"placement,omitempty"`
	// Subnet replaces the provider spec's whole subnet.
	Subnet *AWSSubnet `json:"subnet,omitempty"`
}

// AWSPlacement places an EC2 instance.
type AWSPlacement struct {
	// AvailabilityZone is a zone such as eu-west-1a. "" keeps that of the provider spec.
	AvailabilityZone *string `json:"availabilityZone,omitempty" validate:"required"`
}

// AWSSubnet finds a subnet in exactly one way.
type AWSSubnet struct {
	// Type says which one of id, arn and filters is given.
	Type string `json:"type" validate:"required,oneof=ID ARN Filters"`
	// ID is the subnet's id, such as subnet-0a1b2c3d.
	ID *string `json:"id,omitempty"`
	// ARN is the subnet's Amazon Resource Name.
	ARN *string `json:"arn,omitempty"`
	// Filters find the subnet by its attributes. Reordering them replaces Machines.
	Filters []AWSFilter `json:"filters,omitzero" validate:"dive"`
}

// AWSFilter is a filter of the EC2 API.
type AWSFilter struct {
	// Name is the attribute, such as tag:Name.
	Name string `json:"name" validate:"required"`
	// Values are alternatives, of which one must match.
	Values []string `json:"values,omitempty"`
}

// AzureFailureDomain overrides the provider spec's zone and subnet.
type AzureFailureDomain struct {
	// Zone is the zone's number, in quotes. "" keeps that of the provider spec.
	Zone *string `json:"zone,omitempty" validate:"required"`
	// Subnet is the name of a subnet of the provider spec's virtual network.
	Subnet *string `json:"subnet,omitempty" validate:"omitempty,max=80" format:"azure-subnet"`
}

// GCPFailureDomain overrides the provider spec's zone.
type GCPFailureDomain struct {
	// Zone is a zone such as europe-west4-a. "" keeps that of the provider spec.
	Zone *string `json:"zone,omitempty" validate:"required"`
}

// NutanixFailureDomain refers to a domain in the cluster's Infrastructure object.
type NutanixFailureDomain struct {
	// Name is the domain's name there. It may be listed once.
	Name string `json:"name" validate:"required,max=64" format:"nutanix-domain"`
}

// VSphereFailureDomain refers to a domain in the cluster's Infrastructure object.
type VSphereFailureDomain struct {
	// Name is the domain's name there. It may be listed once.
	Name string `json:"name" validate:"required"`
}
