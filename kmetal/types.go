package kmetal

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// KMetal is the one cluster-scoped object from which the kMetal operator installs an
// undercluster. Deleting it, or its CRD, removes the whole platform.
//
// +kubebuilder:object:root=true
type KMetal struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec holds what has no sane default. Versions and install order come with the operator's release.
	Spec Spec `json:"spec,omitzero" validate:"required"`
	// Status is written by the operator, and is not validated.
	Status Status `json:"status,omitzero" machinespec:"open"`
}

// KMetalList is a list of KMetal objects.
//
// +kubebuilder:object:root=true
type KMetalList struct { //nolint:revive // A scheme takes the kind from the type's name.
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []KMetal `json:"items"`
}

// Spec configures the undercluster.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Networking lays out the overlay, the provider segments and the load balancer pools.
	Networking *Networking `json:"networking,omitempty" validate:"required"`
	// Storage names StorageClasses that you bring; kMetal installs none.
	Storage *Storage `json:"storage,omitempty" validate:"required"`
	// ClusterClass configures the chart that tenant clusters are made from. It is
	// optional, yet tenant machines do not boot without two of its values.
	ClusterClass *ClusterClass `json:"clusterClass,omitempty"`
	// MultiTenancy says whom Capsule holds to tenancy. Without it, nobody.
	MultiTenancy *MultiTenancy `json:"multiTenancy,omitempty"`
	// Console installs the web console if present, even as {}.
	Console *Console `json:"console,omitempty"`
	// Registry names the Secrets with which kMetal's images and charts are pulled.
	Registry *Registry `json:"registry,omitempty"`
	// KubeVirt lists the host devices that tenant VMs may ask for. All others are denied.
	KubeVirt *KubeVirt `json:"kubevirt,omitempty"`
	// Placement says where the platform's controllers run; DaemonSets are not affected.
	// Left out, they run on control-plane nodes and tolerate that taint.
	Placement *Placement `json:"placement,omitempty"`
}

// Storage names the StorageClasses of the platform and of its tenants.
//
// +kubebuilder:object:generate=true
type Storage struct {
	// UnderclusterClassName holds the golden OS images and the root disks cloned from
	// them. It must support VolumeSnapshots.
	UnderclusterClassName string `json:"underclusterClassName,omitempty" validate:"required" format:"dns-subdomain" where:"kubectl get storageclass lists them"`
	// EtcdClassName holds the etcd data of every hosted control plane. It defaults to
	// underclusterClassName. On a node-local class that data dies with its node.
	EtcdClassName string `json:"etcdClassName,omitempty" validate:"omitempty" format:"dns-subdomain"`
	// TenantClassName is the default class of tenant workloads. Quotas go by class
	// name, so keep it apart from underclusterClassName, even on one backend.
	TenantClassName string `json:"tenantClassName,omitempty" validate:"required" format:"dns-subdomain" where:"kubectl get storageclass lists them"`
	// TenantClaimPropertySets says how CDI provisions on the tenant class. The first
	// set is the default, and should be Filesystem.
	TenantClaimPropertySets []ClaimPropertySet `json:"tenantClaimPropertySets,omitempty" validate:"omitempty,max=8,dive"`
}

// ClaimPropertySet is one combination of modes that a class can serve.
//
// +kubebuilder:object:generate=true
type ClaimPropertySet struct {
	// AccessModes are those of the PVC. ReadWriteOncePod must stand alone.
	AccessModes []string `json:"accessModes,omitzero" validate:"required,min=1,max=4,dive,oneof=ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod"`
	// VolumeMode is that of the PVC.
	VolumeMode VolumeMode `json:"volumeMode,omitempty" default:"Filesystem" validate:"omitempty,oneof=Filesystem Block"`
}

// VolumeMode says whether a volume is formatted.
type VolumeMode string

// The volume modes.
const (
	VolumeFilesystem VolumeMode = "Filesystem"
	VolumeBlock      VolumeMode = "Block"
)

// ClusterClass passes values to the ClusterClass chart.
//
// +kubebuilder:object:generate=true
type ClusterClass struct {
	// Values is merged over what kMetal computes, and wins. Set dataVolume.volumeSnapshotClass,
	// on the driver of the undercluster class, and kubeadm.containerDisk.tag.
	Values runtime.RawExtension `json:"values,omitzero"`
}

// MultiTenancy lists the identities that Capsule knows. kMetal adds none.
//
// +kubebuilder:object:generate=true
type MultiTenancy struct {
	// Users must cover every Tenant owner. The namespaces of an owner who is not
	// covered escape every quota and policy, and nothing says so.
	Users []Subject `json:"users,omitempty" validate:"omitempty,max=64,dive"`
	// Administrators own every Tenant, present and future.
	Administrators []Subject `json:"administrators,omitempty" validate:"omitempty,max=64,dive"`
	// IgnoreUserWithGroups lists groups whose members bypass Capsule, whatever users says.
	IgnoreUserWithGroups []string `json:"ignoreUserWithGroups,omitempty" validate:"omitempty,max=64"`
	// AllowServiceAccountPromotion lets a Tenant's owner make its ServiceAccounts owners too.
	AllowServiceAccountPromotion bool `json:"allowServiceAccountPromotion,omitempty"`
}

// Subject is an identity as the API server authenticates it.
//
// +kubebuilder:object:generate=true
type Subject struct {
	// Kind says what the name names.
	Kind SubjectKind `json:"kind,omitempty" validate:"required,oneof=User Group ServiceAccount"`
	// Name is, for a ServiceAccount, system:serviceaccount:NAMESPACE:NAME. The Group
	// system:serviceaccounts:NAMESPACE holds all those of one namespace.
	Name string `json:"name,omitempty" validate:"required"`
}

// SubjectKind is the kind of an identity.
type SubjectKind string

// The kinds of subject.
const (
	SubjectUser           SubjectKind = "User"
	SubjectGroup          SubjectKind = "Group"
	SubjectServiceAccount SubjectKind = "ServiceAccount"
)

// Console configures the web console, whose plugin needs image volumes on the nodes.
//
// +kubebuilder:object:generate=true
type Console struct {
	// Address must lie in the management pool. Left out, MetalLB picks one there.
	Address string `json:"address,omitempty" validate:"omitempty" format:"kmetal-address"`
	// TLS turns HTTPS on if present, even as {}. Without it, admin tokens travel in clear text.
	TLS *ConsoleTLS `json:"tls,omitempty"`
}

// ConsoleTLS describes the console's certificate.
//
// +kubebuilder:object:generate=true
type ConsoleTLS struct {
	// IssuerRef names the cert-manager issuer that signs it.
	IssuerRef IssuerRef `json:"issuerRef,omitzero"`
	// DNSNames are the names by which the console is reached. Its address is added for you.
	DNSNames []string `json:"dnsNames,omitempty"`
}

// IssuerRef names a cert-manager issuer. Each field defaults by itself.
//
// +kubebuilder:object:generate=true
type IssuerRef struct {
	// Name defaults to the issuer that kMetal creates, which nothing trusts until you distribute its root.
	Name string `json:"name,omitempty" default:"kmetal-ca"`
	// Kind should be ClusterIssuer: an Issuer must sit in the console's namespace, which kMetal creates.
	Kind IssuerKind `json:"kind,omitempty" default:"ClusterIssuer" validate:"omitempty,oneof=Issuer ClusterIssuer"`
	// Group is the issuer's API group.
	Group string `json:"group,omitempty" default:"cert-manager.io"`
}

// IssuerKind is the kind of a cert-manager issuer.
type IssuerKind string

// The kinds of issuer.
const (
	NamespacedIssuer IssuerKind = "Issuer"
	ClusterIssuer    IssuerKind = "ClusterIssuer"
)

// Registry names two Secrets in the operator's namespace.
//
// +kubebuilder:object:generate=true
type Registry struct {
	// ImagePullSecretName is a kubernetes.io/dockerconfigjson Secret, for the kubelet and Flux.
	ImagePullSecretName string `json:"imagePullSecretName,omitempty" validate:"omitempty" format:"dns-subdomain"`
	// ChartPullSecretName is an Opaque Secret with OCI_ACCESS_TOKEN, or with OCI_USERNAME
	// and OCI_PASSWORD, for the Cluster API operator.
	ChartPullSecretName string `json:"chartPullSecretName,omitempty" validate:"omitempty" format:"dns-subdomain"`
}

// KubeVirt lists the host devices that are permitted.
//
// +kubebuilder:object:generate=true
type KubeVirt struct {
	// PermittedHostDevices are PCI devices that are passed through whole.
	PermittedHostDevices []PCIDevice `json:"permittedHostDevices,omitempty" validate:"dive"`
	// MediatedDevices are vGPU types. KubeVirt also keeps each of them alive on the nodes.
	MediatedDevices []MediatedDevice `json:"mediatedDevices,omitempty" validate:"dive"`
}

// PCIDevice permits one model of PCI device.
//
// +kubebuilder:object:generate=true
type PCIDevice struct {
	// PCIVendorSelector is the vendor:device pair that lspci -nn prints, such as 10de:2236.
	PCIVendorSelector string `json:"pciVendorSelector,omitempty" validate:"required" format:"kmetal-pci-selector"`
	// ResourceName is what a VM asks for, such as nvidia.com/A10.
	ResourceName string `json:"resourceName,omitempty" validate:"required" format:"kmetal-resource-name"`
}

// MediatedDevice permits one type of mediated device.
//
// +kubebuilder:object:generate=true
type MediatedDevice struct {
	// MDEVNameSelector is the content of mdev_supported_types/*/name on the node, or the type's ID.
	MDEVNameSelector string `json:"mdevNameSelector,omitempty" validate:"required"`
	// ResourceName is what a VM asks for, such as nvidia.com/GRID_T4-2Q.
	ResourceName string `json:"resourceName,omitempty" validate:"required" format:"kmetal-resource-name"`
}

// Placement constrains where pods run. Give both fields: what the one left out gets is not documented.
//
// +kubebuilder:object:generate=true
type Placement struct {
	// NodeSelector holds labels that a node must have. Values compare exactly, so "true" is not "".
	NodeSelector map[string]string `json:"nodeSelector,omitzero" keyformat:"label-key" format:"label-value"`
	// Tolerations must cover the NoSchedule and NoExecute taints of the selected nodes.
	Tolerations []Toleration `json:"tolerations,omitzero" validate:"dive"`
}

// Toleration is a pod's toleration of a taint.
//
// +kubebuilder:object:generate=true
type Toleration struct {
	// Key is the taint's key. Left out, with operator Exists, every taint is tolerated.
	Key string `json:"key,omitempty" validate:"omitempty" format:"label-key"`
	// Operator is Exists for any value. Left out, it means Equal.
	Operator string `json:"operator,omitempty" validate:"omitempty,oneof=Equal Exists"`
	// Value is the taint's value, for operator Equal.
	Value string `json:"value,omitempty" validate:"omitempty" format:"label-value"`
	// Effect is the taint's effect. Left out, all effects are tolerated.
	Effect string `json:"effect,omitempty" validate:"omitempty,oneof=NoSchedule PreferNoSchedule NoExecute"`
	// TolerationSeconds is how long a pod stays after a NoExecute taint appears.
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}
