package cpms

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/formats"
)

// Generate derives a set from the control-plane Machines among machines, as the operator
// does for a cluster that has none: Inactive, with three replicas, the newest Machine's
// provider spec, and the failure domains of all.
//
// Where the operator's own result would be refused for an incomplete rootVolume, a
// volume zone or type that all Machines share stays in the provider spec instead. If
// they share none, [Validate] warns. The error is a [*finding.InvalidError].
func Generate(machines []Machine) (*ControlPlaneMachineSet, error) {
	masters := pick(machines, (*Machine).isControlPlane)
	if len(masters) < 2 {
		return nil, finding.List{ruleCannotGenerate.At(nil, "a set is generated from two or more control-plane Machines, but the input has %d", len(masters)).
			WithHint("give the Machines whose label %s is master", roleLabel)}.Err()
	}
	newest := slices.MaxFunc(masters, func(a, b *Machine) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	template, domains, findings := readMasters(masters, newest)
	if findings.HasErrors() {
		return nil, findings.Err()
	}

	shared := sharedValues(domains)
	var list *FailureDomains
	root := template.root.Clone()
	if len(domains) > 1 || !domains[0].Equal(shared) || template.platform.name == AWS || template.platform.name == GCP {
		list = &FailureDomains{}
		for _, domain := range domains {
			list.add(domain.without(shared))
		}
		for _, s := range template.domain().without(shared).settings() {
			remove(root, s.path)
		}
	}
	set := newSet(newest.Labels[clusterLabel], list, root.AppendJSON(nil))
	if findings := Validate(set, Related{}); findings.HasErrors() {
		return nil, findings.In(finding.Object{Kind: setKind, Namespace: setNamespace, Name: setName}).Err()
	}
	return set, nil
}

// readMasters returns the newest Machine's provider spec and the distinct domains of all.
func readMasters(masters []*Machine, newest *Machine) (*providerSpec, []Domain, finding.List) {
	template, findings := newest.providerSpec()
	switch kindPath := machineValuePath.Child("kind"); {
	case template == nil:
		return nil, nil, findings
	case template.platform.byName:
		return nil, nil, needsInfrastructure(template.platform, kindPath).In(newest.object())
	case !template.platform.hasZones():
		return nil, nil, finding.List{ruleCannotGenerate.At(kindPath, "the operator generates no set for provider specs of kind %q", template.kind)}.In(newest.object())
	}
	findings = append(checkNames(masters), checkClusterLabel(newest)...)
	var domains []Domain
	for _, m := range masters {
		spec, faults := m.providerSpecFor(template, newest.Name)
		if findings = append(findings, faults...); spec != nil {
			findings = append(findings, openStackConflicts(spec, template, newest.Name).In(m.object())...)
			domains = append(domains, spec.domain())
		}
	}
	return template, distinct(domains), findings
}

// checkClusterLabel checks the label that a generated set starts its Machines' names with.
func checkClusterLabel(m *Machine) finding.List {
	cluster, labelled := m.Labels[clusterLabel]
	path := field.NewPath("metadata", "labels").Key(clusterLabel)
	switch {
	case !labelled:
		return finding.List{ruleCannotGenerate.At(path, "the newest Machine has no label %s, which the set's selector needs", clusterLabel).
			WithHint("add it, with the cluster's infrastructure name")}.In(m.object())
	case !formats.Get("dns-subdomain").Match(cluster):
		return finding.List{ruleCannotGenerate.At(path, "the newest Machine's cluster label %q cannot start the names of new Machines", cluster).
			WithHint("use lower-case letters, digits, dashes and dots")}.In(m.object())
	}
	return nil
}

func openStackConflicts(spec, newest *providerSpec, name string) finding.List {
	if spec.openStack() == nil {
		return nil
	}
	var findings finding.List
	if group, want := spec.openStack().ServerGroupName, newest.openStack().ServerGroupName; group != want {
		findings = append(findings, ruleCannotGenerate.At(machineValuePath.Child("serverGroupName"),
			"serverGroupName is %q, but %s has %q; a set has one server group", group, name, want))
	}
	if spec.domain().isEmpty() != newest.domain().isEmpty() {
		findings = append(findings, ruleCannotGenerate.At(machineValuePath,
			"the Machine is in %s, but %s is in %s; a set cannot list the default zone", spec.domain(), name, newest.domain()))
	}
	return findings
}

// sharedValues returns the values that stay in the provider spec, out of the domains.
func sharedValues(domains []Domain) Domain {
	common := func(value func(Domain) string) string {
		if slices.ContainsFunc(domains, func(d Domain) bool { return value(d) != value(domains[0]) }) {
			return ""
		}
		return value(domains[0])
	}
	shared := Domain{Platform: domains[0].Platform}
	switch shared.Platform {
	case Azure:
		shared.Zone = common(func(d Domain) string { return d.Zone })
		shared.AzureSubnet = common(func(d Domain) string { return d.AzureSubnet })
	case OpenStack:
		volume := shared
		volume.VolumeZone = common(func(d Domain) string { return d.VolumeZone })
		volume.VolumeType = common(func(d Domain) string { return d.VolumeType })
		stillUnfit := func(d Domain) bool {
			rest := d.without(volume)
			return rest.hasVolume() || rest.isEmpty() && len(domains) > 1
		}
		if slices.ContainsFunc(domains, Domain.hasIncompleteVolume) && !slices.ContainsFunc(domains, stillUnfit) {
			return volume
		}
	}
	return shared
}

// hasIncompleteVolume reports whether the CRD refuses d's rootVolume.
func (d Domain) hasIncompleteVolume() bool {
	return d.hasVolume() && (d.VolumeType == "" || d.Zone != "" && d.VolumeZone == "")
}

// without returns d without the values that it has in common with shared.
func (d Domain) without(shared Domain) Domain {
	drop := func(value *string, common string) {
		if *value == common {
			*value = ""
		}
	}
	drop(&d.Zone, shared.Zone)
	drop(&d.VolumeZone, shared.VolumeZone)
	drop(&d.VolumeType, shared.VolumeType)
	drop(&d.AzureSubnet, shared.AzureSubnet)
	return d
}

func newSet(cluster string, domains *FailureDomains, providerSpec []byte) *ControlPlaneMachineSet {
	labels := map[string]string{clusterLabel: cluster, roleLabel: master, typeLabel: master}
	set := &ControlPlaneMachineSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: GroupVersion.String(), Kind: setKind},
		ObjectMeta: metav1.ObjectMeta{Name: setName, Namespace: setNamespace},
		Spec: Spec{
			Selector: &metav1.LabelSelector{MatchLabels: maps.Clone(labels)},
			Template: Template{MachineType: MachineTypeV1Beta1, Machine: &MachineTemplate{
				FailureDomains: domains,
				Metadata:       TemplateMetadata{Labels: labels},
				Spec:           &MachineSpec{ProviderSpec: ProviderSpec{Value: &runtime.RawExtension{Raw: providerSpec}}},
			}},
		},
	}
	Default(set)
	return set
}
