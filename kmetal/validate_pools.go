package kmetal

import (
	"slices"

	"github.com/machinespec/machinespec/netplan"
)

func (c *checker) pools(pools LoadBalancer, l layout) {
	c.pool(orZero(pools.TenantControlPlanes).Addresses, l.tenantPool)
	c.pool(orZero(pools.Management).Addresses, l.managementPool)

	const refused = "MetalLB refuses ranges that overlap"
	c.overlaps(l.tenantPool.spans, l.tenantPool.set, rulePoolOverlap, refused)
	c.overlaps(l.managementPool.spans, l.managementPool.set, rulePoolOverlap, refused)
	c.overlaps(l.managementPool.spans, l.tenantPool.set, rulePoolOverlap, refused)
	c.overlaps(slices.Concat(l.tenantPool.spans, l.managementPool.spans), netplan.NewSet(l.clusterSpans()...),
		rulePoolInCluster, "a Service could get an address that the cluster routes elsewhere")
	c.overlaps(l.tenantPool.spans, netplan.NewSet(l.subnetSpans()...),
		ruleTenantPoolOnProvider, "tenants would reach each other's traffic and the SNAT path")
}

func (c *checker) pool(texts []string, pool rangeList) {
	c.ends(texts, pool, "kmetal-pool-range", poolSpelling)
	for i, text := range texts {
		if hasFormat(text, "kmetal-cidr") {
			c.hostBits(text, pool.path.Index(i), ruleHostBitsIgnored)
		}
	}
	for _, own := range pool.spans {
		if node, ok := c.nodeIPs.FirstOverlap(own.Range); ok {
			c.Add(rulePoolContainsNode.At(own.Label.path, "%s holds %s, the address of node %s, and MetalLB would give it to a Service",
				short(own.Range), short(node.Range), node.Label).WithHint("leave the nodes' addresses out of the pool"))
		}
	}
}
