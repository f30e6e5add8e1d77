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
