package kmetal

import (
	"maps"
	"net/netip"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/meta"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/netplan"
)

// Validate checks a KMetal by itself and against the related objects. Every finding
// points into the KMetal.
func Validate(platform *KMetal, related Related) finding.List {
	return validate(platform, related, nil)
}

// validate takes the addresses in given as those of the nodes that they are for.
func validate(platform *KMetal, related Related, given map[string]netip.Addr) finding.List {
	if platform == nil {
		return finding.List{check.Required(nil)}
	}
	c := newChecker(related, given)
	c.Add(meta.Object(&platform.ObjectMeta, meta.ClusterScoped)...)
	c.Add(check.Tags(platform, nil)...)
	c.singleton(platform.Name, field.NewPath("metadata", "name"))
	if platform.Spec != (Spec{}) {
		c.spec(&platform.Spec, field.NewPath("spec"))
	}
	return c.result()
}

// checker holds the cluster that one object is checked against, and what has been found.
type checker struct {
	nodes           named[Node]
	classes         named[StorageClass]
	snapshotClasses named[VolumeSnapshotClass]
	tenants         named[Tenant]
	secrets         []Secret
	platforms       []string
	givenAddresses  map[string]netip.Addr
	// nodeIPs holds every address of a node, and internalIPs its InternalIPs, by node name.
	nodeIPs, internalIPs netplan.Set[string]

	check.Findings
	// respellings replaces the general hint of a format finding, by path.
	respellings map[string]finding.Fix
}

func newChecker(related Related, given map[string]netip.Addr) *checker {
	c := &checker{
		nodes: byName(related.Nodes), classes: byName(related.StorageClasses),
		snapshotClasses: byName(related.VolumeSnapshotClasses), tenants: byName(related.Tenants),
		secrets: related.Secrets, platforms: related.KMetalNames, givenAddresses: given,
		respellings: map[string]finding.Fix{},
	}
	var internal, others []netplan.Entry[string]
	for _, name := range slices.Sorted(maps.Keys(given)) {
		internal = append(internal, netplan.AddrEntry(given[name], name))
	}
	for node := range c.nodes.all {
		for _, address := range node.Status.Addresses {
			switch addr, err := netip.ParseAddr(address.Address); {
			case err != nil: // A host name.
			case address.Type == internalIP:
				internal = append(internal, netplan.AddrEntry(addr.Unmap(), node.Name))
			default:
				others = append(others, netplan.AddrEntry(addr.Unmap(), node.Name))
			}
		}
	}
	c.internalIPs = netplan.NewSet(internal...)
	c.nodeIPs = c.internalIPs.With(others...)
	return c
}

func (c *checker) result() finding.List {
	for i, f := range c.List {
		if fix, ok := c.respellings[f.Path]; ok && f.Rule == rules.Format.ID {
			c.List[i] = f.WithFix(fix, "write VALUE")
		}
	}
	return c.List
}

func (c *checker) singleton(name string, path *field.Path) {
	others := slices.DeleteFunc(slices.Clone(c.platforms), func(other string) bool { return other == name })
	if len(others) > 0 {
		c.Add(ruleSecondObject.At(path, "the cluster also has KMetal %q, but one object describes the whole undercluster", slices.Min(others)).
			WithHint("keep one, or tie each operator to its own with the chart's kmetal.singleInstance"))
	}
}

func (c *checker) spec(spec *Spec, path *field.Path) {
	networking := path.Child("networking")
	l := readLayout(spec.Networking, networking)
	if spec.Networking != nil {
		c.overlay(&spec.Networking.KubeOVN, networking.Child("kubeOVN"))
		c.clusterRanges(spec.Networking, l, networking)
		c.providerNetworks(spec.Networking, networking)
		c.subnets(l)
		c.subnetNames(spec.Networking, l, networking)
		c.blockedEgress(spec.Networking, l)
		c.pools(spec.Networking.LoadBalancer, l)
	}
	c.storage(orZero(spec.Storage), path.Child("storage"))
	c.clusterClass(spec, path)
	c.tenancy(spec.MultiTenancy, path.Child("multiTenancy"))
	c.console(spec, l.managementPool, path.Child("console"))
	c.registry(orZero(spec.Registry), path.Child("registry"))
	c.devices(orZero(spec.KubeVirt), path.Child("kubevirt"))
	c.placement(spec.Placement, path.Child("placement"))
}

// isName says whether a field that names an object is worth looking up. If not, its tag has reported it.
func isName(text string) bool { return hasFormat(text, "dns-subdomain") }

// nodeList returns "node a" or "nodes a and b".
func nodeList(names []string) string {
	if len(names) == 1 {
		return "node " + names[0]
	}
	return "nodes " + check.Some(names)
}

func (s Subject) describe() string { return string(s.Kind) + " " + strconv.Quote(s.Name) }
