package kmetal

import (
	"net/netip"
)

// The names that a kMetal release fixes, and that other manifests refer to.
const (
	// FluxNamespace holds every Flux object and the storage of every Helm release.
	FluxNamespace = "kmetal-flux"
	// OperatorNamespace is where the documented install puts the operator, which
	// reads the registry Secrets from its own namespace.
	OperatorNamespace = "kmetal-operator-system"
	// MetalLBNamespace holds the address pools.
	MetalLBNamespace = "kmetal-metallb"
	// KubeVirtNamespace holds the KubeVirt object.
	KubeVirtNamespace = "system-kubevirt"

	// TenantPoolName is the MetalLB pool of tenant control planes.
	TenantPoolName = "tenant-cp-pool"
	// ManagementPoolName is the MetalLB pool of the Services that operators use.
	ManagementPoolName = "mgmt-pool"
	// PoolAnnotation is how a Service asks for one of the pools.
	PoolAnnotation = "metallb.universe.tf/address-pool"

	// IssuerName is the ClusterIssuer that kMetal creates.
	IssuerName = "kmetal-ca"
	// ExternalSubnetName is the subnet without which tenant VPCs get no outside access.
	ExternalSubnetName = "external"
)

const (
	controlPlaneLabel = "node-role.kubernetes.io/control-plane"
	certManagerGroup  = "cert-manager.io"
)

// The ranges of Kube-OVN's join subnet, which links each node to the overlay.
var (
	joinIPv4 = netip.MustParsePrefix("100.64.0.0/16")
	joinIPv6 = netip.MustParsePrefix("fd00:100:64::/112")
)
