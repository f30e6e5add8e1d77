package cpms

import (
	"slices"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/source"
)

// target is what the set wants of a Machine in one domain.
type target struct {
	// domain is as written, or nil if the set has none.
	domain *Domain
	// typed is nil on the generic platform.
	typed      TypedSpec
	comparable *source.Node
	// unknownDefaults are the paths of the fields that are left out of the comparison.
	unknownDefaults [][]string
	// refusal says why the operator fails on this target, if it does.
	refusal finding.List
}

// target returns nil for an index that the set's domains are not mapped to.
func (c *cluster) target(index int) *target {
	place, mapped := c.mapping[index]
	if !mapped && len(c.listed) > 0 {
		return nil
	}
	if c.targets[place] == nil {
		var domain *Domain
		if i := slices.IndexFunc(c.listed, func(d listedDomain) bool { return d.place == place }); i >= 0 {
			domain = &c.listed[i].written
		}
		c.targets[place] = c.newTarget(domain)
	}
	return c.targets[place]
}

func (c *cluster) newTarget(domain *Domain) *target {
	t := &target{domain: domain}
	if c.template.typed != nil {
		var admission *specChecker
		t.typed, admission = c.admit(c.template.typed, domain)
		t.unknownDefaults, t.refusal = admission.unknownDefaults, admission.List.Only(finding.Error)
		if admission.domainUnknown {
			t.refusal = finding.List{unknownDomain(domainsPath.Child(c.template.platform.list), *domain, c.infrastructure)}
		}
	}
	t.comparable = c.template.comparable(t.typed, t.unknownDefaults)
	return t
}
