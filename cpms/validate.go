package cpms

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/formats"
	"github.com/machinespec/machinespec/internal/check/meta"
	"github.com/machinespec/machinespec/internal/check/rules"
)

const (
	setName      = "cluster"
	setNamespace = "openshift-machine-api"
)

var (
	specPath        = field.NewPath("spec")
	selectorPath    = specPath.Child("selector")
	prefixPath      = specPath.Child("machineNamePrefix")
	templatePath    = specPath.Child("template", MachineTypeV1Beta1)
	labelsPath      = templatePath.Child("metadata", "labels")
	domainsPath     = templatePath.Child("failureDomains")
	machineSpecPath = templatePath.Child("spec")
	valuePath       = machineSpecPath.Child("providerSpec", "value")
)

// Validate checks a set against the rules of OpenShift's CRD and webhook, and for known
// traps, and its provider spec against Machine admission. If related holds control-plane
// Machines, it also warns where the webhook would refuse to create the set beside them, and
// notes those that an Active set would replace.
//
// A set that is being deleted and has no finalizer left is validated only against the CRD, so
// that the update which lets it go is never refused.
func Validate(set *ControlPlaneMachineSet, related Related) finding.List {
	template, findings := validate(set, related.Infrastructure)
	if len(related.Machines) > 0 && !findings.HasErrors() {
		findings = slices.Concat(findings, validateAgainstMachines(set, template, related), noteReplacements(set, template, related))
	}
	if set != nil && set.DeletionTimestamp != nil && len(set.Finalizers) == 0 {
		return slices.DeleteFunc(findings, isBeyondCRD)
	}
	return findings
}

func isBeyondCRD(f finding.Finding) bool {
	switch f.Rule {
	case ruleName.ID, ruleSelectorMismatch.ID, rules.Selector.ID, ruleMachineName.ID, rulePlatformUnsupported.ID, rulePlatformMismatch.ID, ruleUnknownDomain.ID:
		return true
	case rules.Format.ID, rules.Metadata.ID:
		// To the CRD, these labels and annotations are any strings.
		return strings.HasPrefix(f.Path, selectorPath.String()+".") || strings.HasPrefix(f.Path, templatePath.Child("metadata").String()+".")
	case rules.Required.ID:
		return strings.HasPrefix(f.Path, machineSpecPath.Child("providerSpec").String())
	case ruleEmptyDomain.ID:
		return slices.ContainsFunc(platforms, func(p *platform) bool { return f.Path == domainsPath.Child(p.list).String() })
	}
	return strings.HasPrefix(f.Path, valuePath.String()+".")
}

// validate also returns the template's provider spec, if it could be read.
func validate(set *ControlPlaneMachineSet, infrastructure *Infrastructure) (*providerSpec, finding.List) {
	if set == nil {
		return nil, finding.List{check.Required(nil)}
	}
	selectorFindings := meta.Selector(set.Spec.Selector, selectorPath, rules.Format)
	findings := slices.Concat(
		validateIdentity(&set.ObjectMeta),
		check.Tags(set, nil),
		selectorFindings,
		unique(set.Status.Conditions, field.NewPath("status", "conditions"), "type", func(c Condition) string { return c.Type }),
	)
	template := set.Spec.Template.Machine
	if template == nil {
		return nil, findings
	}
	findings = append(findings, validateTemplateMetadata(&set.Spec)...)
	if len(selectorFindings) == 0 && template.Metadata.Labels != nil {
		findings = append(findings, validateSelection(set.Spec.Selector, template.Metadata.Labels)...)
	}
	findings = append(findings, validateDomains(template.FailureDomains, domainsPath)...)
	if template.Spec == nil {
		return nil, findings
	}
	findings = append(findings, validateMachineSpec(template.Spec)...)
	if template.Spec.ProviderSpec.Value == nil {
		return nil, findings
	}

	spec, reading := template.Spec.ProviderSpec.read(valuePath)
	if spec == nil {
		return nil, append(findings, reading...)
	}
	return spec, withoutEchoes(append(findings, spec.decoded.With(set.surroundings(infrastructure).validateTemplate(spec))...))
}

// withoutEchoes drops the remarks on a whole failure domain that has a fault of its own.
func withoutEchoes(findings finding.List) finding.List {
	isRemark := func(f finding.Finding) bool {
		return f.Rule == ruleVolumeLeak.ID || f.Rule == ruleDuplicateDomain.ID || f.Rule == ruleNoInfrastructure.ID
	}
	if !slices.ContainsFunc(findings, isRemark) {
		return findings
	}
	faults := slices.DeleteFunc(slices.Clone(findings), isRemark)
	return slices.DeleteFunc(findings, func(remark finding.Finding) bool {
		return isRemark(remark) && slices.ContainsFunc(faults, func(f finding.Finding) bool { return strings.HasPrefix(f.Path, remark.Path) })
	})
}

func (set *ControlPlaneMachineSet) surroundings(infrastructure *Infrastructure) surroundings {
	domains := set.Spec.Template.Machine.FailureDomains
	return surroundings{
		path: valuePath, infrastructure: infrastructure, written: domains, domains: domains.written(),
		nameLength: len(set.namePrefix()) + len("-xxxxx-0"),
	}
}

func validateIdentity(metadata *metav1.ObjectMeta) finding.List {
	findings := meta.Object(metadata, meta.Namespaced)
	if metadata.Name != setName {
		// One name is right, which is all there is to say about a missing or misshapen one.
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return f.Path == "metadata.name" })
		findings = append(findings, ruleName.At(field.NewPath("metadata", "name"),
			"the set is named %q, but OpenShift takes only %q", metadata.Name, setName).WithFix(finding.Set(setName), "set name to VALUE"))
	}
	if metadata.Namespace != "" && metadata.Namespace != setNamespace {
		findings = append(findings, ruleNamespace.At(field.NewPath("metadata", "namespace"),
			"the operator does not look in namespace %q, so the set has no effect", metadata.Namespace).WithFix(finding.Set(setNamespace), "use VALUE"))
	}
	return findings
}

func validateTemplateMetadata(spec *Spec) finding.List {
	metadata := &spec.Template.Machine.Metadata
	findings := append(meta.Labels(metadata.Labels, labelsPath), meta.Annotations(metadata.Annotations, templatePath.Child("metadata", "annotations"))...)
	if metadata.Labels == nil {
		return findings
	}
	for _, key := range []string{roleLabel, typeLabel} {
		if value, ok := metadata.Labels[key]; !ok {
			findings = append(findings, ruleTemplateLabel.At(labelsPath.Key(key), "the label %s is required", key).WithFix(finding.Set(master), "add it, with the value VALUE"))
		} else if value != master {
			findings = append(findings, ruleTemplateLabel.At(labelsPath.Key(key), "the label %s is %q, but must be master", key, value))
		}
	}
	switch cluster, ok := metadata.Labels[clusterLabel]; {
	case !ok:
		findings = append(findings, ruleTemplateLabel.At(labelsPath.Key(clusterLabel), "the label %s is required", clusterLabel).
			WithHint("copy it from a control-plane Machine"))
	case spec.MachineNamePrefix == nil && !formats.Get("dns-subdomain").Match(cluster) && formats.Get("label-value").Match(cluster):
		findings = append(findings, ruleMachineName.At(labelsPath.Key(clusterLabel),
			"the cluster label %q cannot start the name of a Machine, so none could be created", cluster).
			WithHint("use lower-case letters, digits, dashes and dots, or set spec.machineNamePrefix").WithRelated(prefixPath))
	}
	return findings
}

// validateSelection reports each term of a well-formed selector that labels do not meet.
func validateSelection(selector *metav1.LabelSelector, labels map[string]string) finding.List {
	if selector == nil || selects(selector, labels) {
		return nil
	}
	var findings finding.List
	report := func(path *field.Path, key string) {
		f := ruleSelectorMismatch.At(path, "the selector does not match the template, which has no label %s", key)
		if value, ok := labels[key]; ok {
			f = ruleSelectorMismatch.At(path, "the selector does not match the template, whose label %s is %q", key, value)
		}
		findings = append(findings, f.WithHint("make them agree; the selector of an existing set cannot change").WithRelated(labelsPath.Key(key)))
	}
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		if value, ok := labels[key]; !ok || value != selector.MatchLabels[key] {
			report(selectorPath.Child("matchLabels").Key(key), key)
		}
	}
	for i, expression := range selector.MatchExpressions {
		if !meets(labels, expression) {
			report(selectorPath.Child("matchExpressions").Index(i), expression.Key)
		}
	}
	return findings
}

// selects matches a well-formed selector. Converting it to a labels.Selector would
// check the syntax of every label again.
func selects(selector *metav1.LabelSelector, labels map[string]string) bool {
	for key, want := range selector.MatchLabels {
		if value, ok := labels[key]; !ok || value != want {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return !meets(labels, e) })
}

func meets(labels map[string]string, expression metav1.LabelSelectorRequirement) bool {
	value, present := labels[expression.Key]
	listed := present && slices.Contains(expression.Values, value)
	switch expression.Operator {
	case metav1.LabelSelectorOpIn:
		return listed
	case metav1.LabelSelectorOpNotIn:
		return !listed
	case metav1.LabelSelectorOpExists:
		return present
	default:
		return !present
	}
}

var (
	preDrainPath     = machineSpecPath.Child("lifecycleHooks", "preDrain")
	preTerminatePath = machineSpecPath.Child("lifecycleHooks", "preTerminate")
	ownersPath       = machineSpecPath.Child("metadata", "ownerReferences")
)

func validateMachineSpec(spec *MachineSpec) finding.List {
	hookName := func(hook LifecycleHook) string { return hook.Name }
	findings := slices.Concat(
		unique(spec.LifecycleHooks.PreDrain, preDrainPath, "name", hookName),
		unique(spec.LifecycleHooks.PreTerminate, preTerminatePath, "name", hookName),
		unique(spec.Metadata.OwnerReferences, ownersPath, "uid", func(owner metav1.OwnerReference) string { return string(owner.UID) }),
	)
	for i, owner := range spec.Metadata.OwnerReferences {
		for _, entry := range [][2]string{{"apiVersion", owner.APIVersion}, {"kind", owner.Kind}, {"name", owner.Name}, {"uid", string(owner.UID)}} {
			if entry[1] == "" {
				findings = append(findings, check.Required(ownersPath.Index(i).Child(entry[0])))
			}
		}
	}
	if spec.AuthoritativeAPI != nil {
		findings = append(findings, rulePreviewField.At(machineSpecPath.Child("authoritativeAPI"),
			"authoritativeAPI is refused by clusters with the default feature set").WithFix(finding.Remove(), "remove it, unless preview features are on"))
	}
	return findings
}

// unique checks a list that the API server treats as a map, keyed by the field name.
func unique[T any](list []T, path *field.Path, name string, keyOf func(T) string) finding.List {
	if len(list) < 2 {
		return nil
	}
	var findings finding.List
	seen := check.Seen{}
	for i, entry := range list {
		findings = append(findings, seen.Once(ruleDuplicateEntry, path.Index(i).Child(name), "the "+name, keyOf(entry))...)
	}
	return findings
}
