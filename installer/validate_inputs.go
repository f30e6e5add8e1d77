package installer

import (
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/spelling"
)

// ValidateFacts checks that facts are well formed. Facts that are merely missing are fine.
func ValidateFacts(facts *Facts) finding.List {
	findings := fields.Validate(facts, nil)
	if facts == nil {
		return findings
	}
	nics, devices := firstUses{}, firstUses{}
	for i, nic := range facts.Interfaces {
		path := field.NewPath("interfaces").Index(i)
		findings = append(findings, nics.add(path.Child("name"), nic.Name, "the interface")...)
		for j, address := range nic.Addresses {
			if !address.IsValid() {
				findings = append(findings, fields.Required(path.Child("addresses").Index(j)))
			}
		}
	}
	for i, disk := range facts.Disks {
		path := field.NewPath("disks").Index(i)
		if disk.Name != "" {
			findings = append(findings, devices.add(path.Child("name"), disk.path(), "the device")...)
		}
		for j, id := range disk.ByID {
			findings = append(findings, devices.add(path.Child("byId").Index(j), id, "the device")...)
		}
	}
	return findings
}

// firstUses remembers where each of a set of values that must differ was first given.
type firstUses map[string]*field.Path

// add reports value, at path, if it was given before. An empty value is passed over.
func (seen firstUses) add(path *field.Path, value, noun string) finding.List {
	if first, repeated := seen[value]; repeated {
		return finding.List{ruleRepeated.At(path, "%s %q is given twice", noun, value).WithRelated(first)}
	}
	if value != "" {
		seen[value] = path
	}
	return nil
}

// ValidateCatalog checks a catalog. Every default and suggestion of a valid one is
// an answer that a draft may give.
func ValidateCatalog(catalog *Catalog) finding.List {
	findings := fields.Validate(catalog, nil)
	if catalog == nil {
		return findings
	}
	return slices.Concat(findings, catalog.checkRanges(), catalog.checkChoices(), catalog.checkNames(), catalog.checkLevels())
}

func (c *Catalog) checkRanges() finding.List {
	var findings finding.List
	// The zero kind takes a network of any size, anywhere.
	check := func(path *field.Path, p netip.Prefix, kind rangeKind) {
		switch {
		case !p.IsValid():
			findings = append(findings, fields.Required(path))
		case !p.Addr().Is4():
			findings = append(findings, fields.Format(path, p.String(), "installer-cidr")...)
		case kind == rangeKind{}:
			findings = append(findings, checkHostBits(path, p)...)
		default:
			findings = append(findings, c.checkRange(path, p, kind)...)
		}
	}
	checkEach := func(name string, prefixes []netip.Prefix, kind rangeKind) {
		for i, p := range prefixes {
			check(pathOf(name).Index(i), p, kind)
		}
	}
	// The reason given with a suggested network speaks of a /24.
	candidate := rangeKind{"a suggested storage or overlay network", 24, 24}
	checkEach("floatingCandidates", c.FloatingCandidates, floatingRange)
	check(pathOf("storageNetwork.cidr"), c.StorageNetwork.CIDR, candidate)
	check(pathOf("overlayNetwork.cidr"), c.OverlayNetwork.CIDR, candidate)
	checkEach("fallbackNetworks", c.FallbackNetworks, candidate)
	check(pathOf("defaultVpcCidr"), c.DefaultVPCCIDR, vpcRange)
	check(pathOf("transitCidr"), c.TransitCIDR, rangeKind{})
	checkEach("platformRanges", c.PlatformRanges, rangeKind{})
	checkEach("unusableRanges", c.UnusableRanges, rangeKind{})
	if user, inUse := newRangeSet(c.reserved()).user(c.DefaultVPCCIDR); inUse {
		findings = append(findings, overlapAt(pathOf("defaultVpcCidr"), c.DefaultVPCCIDR, user))
	}
	return findings
}

func (c *Catalog) checkChoices() finding.List {
	var findings finding.List
	if len(c.PlannedSizes) > 0 && !slices.Contains(c.PlannedSizes, c.DefaultPlannedSize) {
		findings = append(findings, rulePlannedSize.
			At(pathOf("defaultPlannedSize"), "the default planned size is %d, but must be %s", c.DefaultPlannedSize, spelling.Or(texts(c.PlannedSizes))).
			WithRelated(pathOf("plannedSizes")))
	}
	if vlan := c.OverlayNetwork.VLAN; vlan != 0 && vlan == c.StorageNetwork.VLAN {
		findings = append(findings, ruleVLANTaken.
			At(pathOf("overlayNetwork.vlan"), "VLAN %d is the storage network's too, so a fresh draft would be refused", vlan).
			WithRelated(pathOf("storageNetwork.vlan")))
	}
	return findings
}

func (c *Catalog) checkNames() finding.List {
	var findings finding.List
	services, steps := firstUses{}, firstUses{}
	// Keys are compared as node.yaml spells them.
	for i, service := range c.Services {
		findings = append(findings, services.add(pathOf("services").Index(i).Child("key"), snakeCase(service.Key), "the service")...)
	}
	for i, service := range c.ClusterServices {
		findings = append(findings, services.add(pathOf("clusterServices").Index(i).Child("key"), snakeCase(service.Key), "the service")...)
	}
	for i, step := range c.Steps {
		findings = append(findings, steps.add(pathOf("steps").Index(i).Child("name"), step.Name, "the step")...)
	}
	return slices.Concat(findings,
		repeatsIn("ntpPool", mapped(c.NTPPool, canonicalHost), "the time server"),
		repeatsIn("plannedSizes", texts(c.PlannedSizes), "the size"),
		repeatsIn("bondModes", c.BondModes, "the bond mode"))
}

func repeatsIn(name string, values []string, noun string) finding.List {
	var findings finding.List
	seen := firstUses{}
	for i, value := range values {
		findings = append(findings, seen.add(pathOf(name).Index(i), value, noun)...)
	}
	return findings
}

func (c *Catalog) checkLevels() finding.List {
	var findings finding.List
	levels := firstUses{}
	for i, level := range c.RAID.Levels {
		path := pathOf("raid.levels").Index(i)
		findings = append(findings, levels.add(path.Child("level"), level.name(), "the level")...)
		if fewest := parityMembers(level.Level) + 2; level.MinMembers >= 2 && level.MinMembers < fewest {
			findings = append(findings, ruleCatalogLevel.At(path.Child("minMembers"), "%s needs at least %d members, not %d", level.name(), fewest, level.MinMembers).
				WithRelated(path.Child("level")))
		}
		if redundant := level.Level != 0; level.Redundant != redundant {
			findings = append(findings, ruleCatalogLevel.At(path.Child("redundant"), "redundant must be %t for %s", redundant, level.name()).
				WithRelated(path.Child("level")))
		}
	}
	return findings
}
