package cpms

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/source"
)

const (
	enabled  = "Enabled"
	disabled = "Disabled"

	masterUserData = "master-user-data"
)

// specChecker is one run of rules over a provider spec: those for a set's template, or
// those of Machine admission.
//
// +kubebuilder:object:generate=false
type specChecker struct {
	check.Findings
	surroundings
	// domain is the one that the spec has been placed in, or nil.
	domain *Domain
	// domainUnknown is set if a domain supplies fields that only the Infrastructure object knows.
	domainUnknown bool
	// open holds the fields whose defaults only the Infrastructure object knows.
	open [][]string
}

// surroundings are what the rules of a provider spec know beside the spec.
//
// +kubebuilder:object:generate=false
type surroundings struct {
	path           *field.Path
	infrastructure *Infrastructure
	// written are the set's failure domains, and domains the entries of their list.
	written *FailureDomains
	domains []Domain
	// nameLength is that of the set's Machines.
	nameLength int
}

// admit returns what becomes of a template in a domain, which may be nil: the provider spec
// of a new Machine, as Machine admission stores it. The checker has what admission says.
func (s surroundings) admit(template TypedSpec, domain *Domain) (TypedSpec, *specChecker) {
	spec, c := copySpec(template), &specChecker{surroundings: s, domain: domain}
	dropEmpty(spec)
	if domain != nil {
		c.domainUnknown = domain.Name != "" && !s.infrastructure.defines(*domain)
		if !c.domainUnknown {
			spec.place(domain.Complete(template.domain(nil)), s.infrastructure)
		}
	}
	if spec, ok := spec.(admitted); ok {
		spec.admit(c)
	}
	c.List = append(check.Tags(spec, s.path), c.List...)
	return spec, c
}

func (i *Infrastructure) defines(d Domain) bool {
	p := platformNamed(d.Platform)
	return p.byName() && slices.Contains(p.defined(i), d.Name)
}

// at takes a path below the provider spec, such as "osDisk.cachingType".
func (c *specChecker) at(path string) *field.Path { return c.path.Child(path) }

// item returns the path of a list's item, or of a field in it.
func item(list string, i int, rest string) string {
	return strings.TrimSuffix(list+"["+strconv.Itoa(i)+"]."+rest, ".")
}

func (c *specChecker) refuse(path, format string, args ...any) {
	// A rule that spans fields may rest on any other.
	c.Add(ruleAdmission.At(c.at(path), format+", so Machine admission refuses it", args...).WithRelated(c.path))
}

func (c *specChecker) warn(path, format string, args ...any) {
	c.Add(ruleAdmissionWarning.At(c.at(path), format, args...).WithRelated(c.at(path)))
}

func (c *specChecker) warnIfUnder(path string, isUnder bool, least string) {
	if isUnder {
		c.warn(path, "%s is missing or under %s, so the node may not boot or run well", path, least)
	}
}

func (c *specChecker) spot(path string) {
	c.Add(ruleSpot.At(c.at(path), "%s lets the cloud take control-plane machines away, several at once, and etcd can lose its quorum", path).
		WithFix(finding.Remove(), "remove it"))
}

// leaveOpen records that a field's default is not known.
func (c *specChecker) leaveOpen(path ...string) { c.open = append(c.open, path) }

func (c *specChecker) apiVersion(given, oldGroup string) {
	group, version, _ := strings.Cut(given, "/")
	if group != GroupVersion.Group && group != oldGroup+".openshift.io" || version != "v1beta1" && version != "v1" {
		c.Add(ruleAdmissionWarning.At(c.at("apiVersion"), "apiVersion is %q, which Machine admission does not expect here", given).
			WithFix(finding.Set(machineV1Beta1), "write apiVersion: VALUE; the Machines that have another are then replaced"))
	}
}

func (c *specChecker) defaultSize(size *string, path, fallback string) {
	if *size == "" {
		*size = fallback
		c.Add(ruleDefaultSize.At(c.at(path), "%s is not set, so Machine admission makes it %s", path, fallback).
			WithHint("copy it from a control-plane Machine"))
	}
}

// workerUserData returns the name that admission gives a missing userDataSecret.
func (c *specChecker) workerUserData() string {
	const name = "worker-user-data"
	c.Add(ruleWorkerUserData.At(c.at("userDataSecret"), "userDataSecret is not set, so Machine admission makes it %s, and a new master boots as a worker", name).
		WithFix(finding.Set(masterUserData).At(c.at("userDataSecret.name")), "add userDataSecret: {name: VALUE}").WithRelated(c.at("userDataSecret")))
	return name
}

func (c *specChecker) defaultUserData(secret **NameReference) {
	if *secret == nil {
		*secret = &NameReference{Name: c.workerUserData()}
	}
}

// secrets fills in the two references if they are absent, and refuses one that has no name.
func (c *specChecker) secrets(userData, credentials **NameReference, credentialsName string) {
	c.defaultUserData(userData)
	fill(credentials, NameReference{Name: credentialsName})
	if (*userData).Name == "" {
		c.refuse("userDataSecret.name", "userDataSecret has no name")
	}
	if (*credentials).Name == "" {
		c.refuse("credentialsSecret.name", "credentialsSecret has no name")
	}
}

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}

// validateAdmission applies Machine admission as the set's webhook does, in the first
// domain. The operator fails later on what only another domain breaks.
func (s surroundings) validateAdmission(template TypedSpec) finding.List {
	if _, ok := template.(admitted); !ok {
		return nil
	}
	if len(s.domains) == 0 && platformNamed(s.written.platform()).byName() {
		return nil // The empty list is the fault, and not what its domains would supply.
	}
	if len(s.domains) == 0 {
		_, c := s.admit(template, nil)
		return c.List
	}
	list := domainsPath.Child(platformNamed(template.Platform()).list)
	placed, first := s.admit(template, &s.domains[0])
	if first.List.HasErrors() {
		return s.pointToDomain(first.List, template, placed, list.Index(0))
	}
	findings := first.List
	for i := 1; i < len(s.domains); i++ {
		_, later := s.admit(template, &s.domains[i])
		for _, f := range later.List {
			isNew := !slices.ContainsFunc(first.List, func(earlier finding.Finding) bool { return earlier.Path == f.Path })
			if at := list.Index(i); f.Severity == finding.Error {
				findings = append(findings, ruleDomainUnusable.At(at, "the operator fails once it uses this failure domain: %s", f.Message).
					WithRelated(s.path))
			} else if isNew {
				findings = append(findings, ruleAdmissionWarning.At(at, "in this failure domain, %s", f.Message).WithRelated(s.path, at))
			}
		}
	}
	return findings
}

// pointToDomain adds a domain's path to the findings about values that it has put into the template.
func (s surroundings) pointToDomain(findings finding.List, template, placed TypedSpec, domain *field.Path) finding.List {
	unplaced, _ := s.admit(template, nil)
	differences := source.Diff(treeOf(unplaced), treeOf(placed), false)
	for i, f := range findings {
		isAt := func(d source.Difference) bool { return strings.HasPrefix(f.Path+".", s.path.String()+"."+d.Path+".") }
		if slices.ContainsFunc(differences, isAt) {
			findings[i] = f.WithRelated(domain).WithHint("the value comes from the first failure domain; correct it there")
		}
	}
	return findings
}
