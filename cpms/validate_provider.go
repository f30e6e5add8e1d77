package cpms

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/spelling"
)

const (
	etcdDevice     = "etcd"
	etcdMinimumGiB = 10
)

// ValidateProviderSpec checks an OpenStack provider spec for a control-plane Machine.
// Paths start at the spec, whose kind may be left out.
func ValidateProviderSpec(spec *OpenStackProviderSpec) finding.List {
	switch {
	case spec == nil:
		return finding.List{check.Required(nil)}
	case spec.Kind != "" && spec.Kind != openStackKind:
		return wrongProviderKind(spec)
	}
	return spec.validate(nil)
}

func wrongProviderKind(spec *OpenStackProviderSpec) finding.List {
	return finding.List{rules.WrongKind.At(field.NewPath("kind"), "kind is %q, not %q", spec.Kind, openStackKind)}
}

// validateKind warns about a kind that is generic by mistake.
func validateKind(spec *providerSpec) finding.List {
	if spec.platform != &generic {
		return nil
	}
	if spec.kind == "" {
		return finding.List{ruleProviderKind.At(valuePath.Child("kind"), "the provider spec has no kind, so the operator cannot tell its platform").
			WithHint("copy kind from the provider spec of a control-plane Machine")}
	}
	for i := range platforms {
		// Any other platform's kind is legal and much like these, so edit distance would mislead.
		if p := &platforms[i]; strings.HasPrefix(strings.ToLower(spec.kind), p.list) {
			return finding.List{ruleProviderKind.At(valuePath.Child("kind"), "the operator does not take kind %q for %s, and treats the spec as opaque", spec.kind, p.name).
				WithHint("%s", spelling.DidYouMean(p.kind))}
		}
	}
	return nil
}

func (s *OpenStackProviderSpec) validate(path *field.Path) finding.List {
	var findings finding.List
	if s.Flavor == "" {
		findings = append(findings, incomplete(path, "flavor", "server"))
	}
	for i := range s.Ports {
		if s.Ports[i].NetworkID == "" {
			findings = append(findings, incomplete(path.Child("ports").Index(i), "networkID", "port"))
		}
	}
	for i, device := range s.AdditionalBlockDevices {
		findings = append(findings, device.validate(path.Child("additionalBlockDevices").Index(i))...)
	}
	return findings
}

func (d BlockDevice) validate(path *field.Path) finding.List {
	var findings finding.List
	if d.Name == "" {
		findings = append(findings, incomplete(path, "name", "disk"))
	}
	switch {
	case d.Name == etcdDevice && d.SizeGiB < etcdMinimumGiB:
		findings = append(findings, ruleEtcdDisk.At(path.Child("sizeGiB"), "the etcd disk has %d GiB, but needs at least %d", d.SizeGiB, etcdMinimumGiB).
			WithHint("set sizeGiB to %d or more", etcdMinimumGiB))
	case d.SizeGiB <= 0:
		findings = append(findings, ruleIncompleteProviderSpec.At(path.Child("sizeGiB"), "sizeGiB is %d, so the disk cannot be created", d.SizeGiB))
	}
	if storage := d.Storage.Type; storage != "Local" && storage != "Volume" {
		findings = append(findings, ruleIncompleteProviderSpec.At(path.Child("storage", "type"), "the storage type is %q, so the disk cannot be created", storage).
			WithHint("use Local or Volume"))
	}
	return findings
}

func incomplete(parent *field.Path, key, resource string) finding.Finding {
	return ruleIncompleteProviderSpec.At(parent.Child(key), "%s is missing, so the %s cannot be created", key, resource)
}

func (s *azureSpec) validate(path *field.Path) finding.List {
	if s.InternalLoadBalancer != "" {
		return nil
	}
	return finding.List{ruleInternalLoadBalancer.At(path.Child("internalLoadBalancer"), "internalLoadBalancer is required for control-plane Machines").
		WithHint("name the cluster's internal load balancer, usually the cluster label followed by -internal")}
}

func (s *gcpSpec) validate(path *field.Path) finding.List {
	if len(s.TargetPools) > 0 {
		return nil
	}
	return finding.List{ruleTargetPools.At(path.Child("targetPools"), "there are no targetPools, so new Machines will not serve the public API address").
		WithHint("unless the cluster is private, name its API target pool")}
}

func (s *vSphereSpec) validateBesideDomains(path *field.Path) finding.List {
	var findings finding.List
	forbid := func(parent *field.Path, key, value string) {
		if value != "" {
			findings = append(findings, ruleVSphereOverride.At(parent.Child(key), "%s is %q, but with failure domains it comes from the Infrastructure object", key, value).
				WithHint("remove it"))
		}
	}
	for i, device := range s.Network.Devices {
		forbid(path.Child("network", "devices").Index(i), "networkName", device.NetworkName)
	}
	workspace := path.Child("workspace")
	forbid(workspace, "server", s.Workspace.Server)
	forbid(workspace, "datacenter", s.Workspace.Datacenter)
	forbid(workspace, "datastore", s.Workspace.Datastore)
	return findings
}

func (*awsSpec) validate(*field.Path) finding.List     { return nil }
func (*vSphereSpec) validate(*field.Path) finding.List { return nil }
func (*opaqueSpec) validate(*field.Path) finding.List  { return nil }
