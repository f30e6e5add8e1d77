package cpms

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
)

func validateDomainsAlone(f *FailureDomains) finding.List {
	if f == nil {
		return nil
	}
	return append(check.Tags(f, nil), validateDomains(f, nil)...)
}

// validateDomains checks what tags cannot, without the provider spec.
func validateDomains(f *FailureDomains, path *field.Path) finding.List {
	if f == nil {
		return nil
	}
	findings := validateLists(f, path)
	for i, domain := range f.OpenStack {
		findings = append(findings, domain.validate(path.Child("openstack").Index(i))...)
	}
	for i, domain := range f.AWS {
		findings = append(findings, domain.validate(path.Child("aws").Index(i))...)
	}
	findings = append(findings, unique(f.Nutanix, path.Child("nutanix"), "name", func(d NutanixFailureDomain) string { return d.Name })...)
	return append(findings, unique(f.VSphere, path.Child("vsphere"), "name", func(d VSphereFailureDomain) string { return d.Name })...)
}

// validateLists checks that there is the list that platform names, and no other.
func validateLists(f *FailureDomains, path *field.Path) finding.List {
	name, platformPath := f.platform(), path.Child("platform")
	if f.Platform == nil {
		return nil
	}
	var findings finding.List
	if name != "" && platformNamed(name) == &generic {
		if check.Tags(&FailureDomains{Platform: &name}, nil) != nil {
			return nil // It is no platform at all, as the tag has reported.
		}
		findings = finding.List{rulePlatformUnsupported.At(platformPath, "platform %s has no failure domains, so the webhook refuses it", name).
			WithHint("remove failureDomains")}
	}
	for i := range platforms {
		p := &platforms[i]
		switch n, given := f.size(p.name); {
		case given && p.name != name:
			findings = append(findings, ruleUnion.At(path.Child(p.list), "%s is given, but platform is %q", p.list, name).
				WithHint("set platform to %s, or remove %s", p.name, p.list).WithRelated(platformPath))
		case !given && p.name == name:
			findings = append(findings, ruleUnion.At(path.Child(p.list), "%s is required, as platform is %s", p.list, name).
				WithHint("list the domains, or remove failureDomains"))
		case given && n == 0 && (p.byName || p.name == OpenStack):
			findings = append(findings, ruleEmptyDomain.At(path.Child(p.list), "%s lists no failure domain", p.list).
				WithHint("list the domains, or remove failureDomains"))
		}
	}
	return findings
}

func (d OpenStackFailureDomain) validate(path *field.Path) finding.List {
	switch volume := d.RootVolume; {
	case volume == nil && d.AvailabilityZone == nil:
		return finding.List{ruleEmptyDomain.At(path, "the failure domain is empty").
			WithHint("give it an availabilityZone or a rootVolume").WithRelated(path.Child("availabilityZone"), path.Child("rootVolume"))}
	case volume == nil:
	case *volume == RootVolumeDomain{}:
		at := path.Child("rootVolume")
		return finding.List{ruleEmptyDomain.At(at, "rootVolume is empty").
			WithHint("give it an availabilityZone and a volumeType, or remove it").WithRelated(at.Child("availabilityZone"), at.Child("volumeType"))}
	}
	return nil
}

func (d AWSFailureDomain) validate(path *field.Path) finding.List {
	if d.Placement == nil && d.Subnet == nil {
		return finding.List{ruleEmptyDomain.At(path, "the failure domain is empty").
			WithHint("give it a placement or a subnet").WithRelated(path.Child("placement"), path.Child("subnet"))}
	}
	subnet := d.Subnet
	if subnet == nil {
		return nil
	}
	given := map[string]bool{"ID": subnet.ID != nil, "ARN": subnet.ARN != nil, "Filters": subnet.Filters != nil}
	if _, known := given[subnet.Type]; !known {
		return nil
	}
	var findings finding.List
	for _, way := range []string{"ID", "ARN", "Filters"} {
		switch key := strings.ToLower(way); {
		case given[way] && way != subnet.Type:
			findings = append(findings, ruleUnion.At(path.Child("subnet", key), "%s is given, but type is %s", key, subnet.Type).
				WithHint("set type to %s, or remove %s", way, key).WithRelated(path.Child("subnet", "type")))
		case !given[way] && way == subnet.Type:
			findings = append(findings, ruleUnion.At(path.Child("subnet", key), "%s is required, as type is %s", key, way))
		}
	}
	return findings
}

// validateFit checks the domains, which may be nil, against the template's provider spec.
func validateFit(f *FailureDomains, spec *providerSpec) finding.List {
	p := platformNamed(f.platform())
	switch {
	case p == &generic:
		return validateKind(spec)
	case p != spec.platform:
		mismatch := rulePlatformMismatch.At(domainsPath.Child("platform"), "platform is %s, but the provider spec's kind is %q", p.name, spec.kind)
		return finding.List{mismatch.WithHint("%s needs the kind %s", p.name, p.kind).WithRelated(valuePath.Child("kind"))}
	}
	if vSphere, ok := spec.view.(*vSphereSpec); ok {
		return vSphere.validateBesideDomains(valuePath)
	}
	return append(validateVolumes(f.OpenStack, spec), validateRepeats(f.written(), spec)...)
}

func validateVolumes(domains []OpenStackFailureDomain, spec *providerSpec) finding.List {
	var findings finding.List
	template, placed := spec.domain(), false
	for i, domain := range domains {
		volume := valueOr(domain.RootVolume, RootVolumeDomain{})
		if volume == (RootVolumeDomain{}) {
			continue
		}
		path := domainsPath.Child("openstack").Index(i).Child("rootVolume")
		if !placed && !spec.hasRootVolume() {
			findings = append(findings, noRootVolume(valuePath.Child("rootVolume")).WithRelated(path))
		}
		placed = true
		if volume.VolumeType == nil {
			findings = append(findings, ruleVolumeTypeMissing.At(path.Child("volumeType"),
				"current OpenShift refuses a failure domain whose rootVolume has no volumeType").
				WithHint("add volumeType: %s", cmp.Or(template.VolumeType, "<a Cinder volume type>")))
		}
		if volume.AvailabilityZone == nil && domain.AvailabilityZone != nil {
			findings = append(findings, ruleVolumeZoneMissing.At(path.Child("availabilityZone"),
				"current OpenShift refuses a failure domain that has a compute zone and a rootVolume with no availabilityZone").
				WithHint("add availabilityZone: %s", cmp.Or(template.VolumeZone, "<the Cinder zone for "+*domain.AvailabilityZone+">")))
		}
	}
	return findings
}

func noRootVolume(path *field.Path) finding.Finding {
	return ruleNoRootVolume.At(path, "the provider spec has no rootVolume, so the failure domain's volume zone and type would be dropped").
		WithHint("add a rootVolume with a diskSize to the provider spec")
}

func validateRepeats(domains []Domain, spec *providerSpec) finding.List {
	var findings finding.List
	template, first := spec.domain(), map[domainID]int{}
	for i, domain := range domains {
		complete := domain.Complete(template)
		if earlier, seen := first[complete.identity()]; !seen {
			first[complete.identity()] = i
		} else if !complete.isEmpty() {
			list := domainsPath.Child(spec.platform.list)
			findings = append(findings, ruleDuplicateDomain.At(list.Index(i), "the failure domain is the same place as entry %d: %s", earlier, complete).
				WithHint("change it or remove it").WithRelated(list.Index(earlier), list.Index(i)))
		}
	}
	return findings
}
