package cpms

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/source"
)

// providerSpec is a provider spec that has been read.
type providerSpec struct {
	view
	kind     string
	platform *platform
	root     *source.Node
	// decoded tells which values had the wrong type.
	decoded decode.Result
}

// read decodes the value, which sits at path. The spec is nil if that is no object.
func (p ProviderSpec) read(path *field.Path) (*providerSpec, finding.List) {
	if p.Value == nil {
		return readProviderSpec(nil, path)
	}
	raw, err := p.Value.MarshalJSON() // A client may have filled in Object rather than Raw.
	if err != nil {
		return nil, finding.List{rules.Syntax.At(path, "the provider spec has no JSON form: %v", err)}
	}
	return readProviderSpec(raw, path)
}

func readProviderSpec(raw []byte, path *field.Path) (*providerSpec, finding.List) {
	if len(raw) == 0 {
		return nil, finding.List{check.Required(path)}
	}
	doc := source.JSON(raw).Parse()
	switch {
	case doc.Root == nil:
		return nil, doc.Findings.Under(path)
	case doc.Root.Kind == source.Null:
		return nil, finding.List{check.Required(path)}
	}
	spec := specOf(doc.Root, path)
	spec.decoded.Findings = append(spec.decoded.Findings, doc.Findings.Under(path)...)
	if doc.Root.Kind != source.Map {
		return nil, spec.decoded.Findings
	}
	return spec, spec.decoded.Findings
}

func specOf(root *source.Node, path *field.Path) *providerSpec {
	spec := &providerSpec{root: root}
	if kind := lookup(root, "kind"); kind != nil {
		spec.kind = kind.Text
	}
	spec.platform = platformOfKind(spec.kind)
	spec.view, spec.decoded = spec.platform.read(root, path)
	return spec
}

var machineValuePath = field.NewPath("spec", "providerSpec", "value")

// providerSpec returns the Machine's provider spec, or else the errors in it.
func (m *Machine) providerSpec() (*providerSpec, finding.List) {
	spec, findings := m.Spec.ProviderSpec.read(machineValuePath)
	if findings.HasErrors() {
		return nil, findings.Only(finding.Error).In(m.object())
	}
	return spec, nil
}

// providerSpecFor is providerSpec for a Machine that must be on the platform of other.
func (m *Machine) providerSpecFor(other *providerSpec, owner string) (*providerSpec, finding.List) {
	spec, findings := m.providerSpec()
	if spec != nil && spec.platform != other.platform {
		return nil, finding.List{ruleMachinePlatform.At(machineValuePath.Child("kind"),
			"kind is %q, but %s has %q", spec.kind, owner, other.kind)}.In(m.object())
	}
	return spec, findings
}

// openStack returns nil on any other platform.
func (s *providerSpec) openStack() *OpenStackProviderSpec {
	spec, _ := s.view.(*OpenStackProviderSpec)
	return spec
}

func (s *providerSpec) hasRootVolume() bool {
	return s.openStack() != nil && s.openStack().RootVolume != nil
}

// volumeZones returns the zones of the volumes that etcd cannot run without. A volume
// with no zone of its own takes the name of the compute zone.
func (s *providerSpec) volumeZones() []string {
	spec := s.openStack()
	if spec == nil {
		return nil
	}
	var zones []string
	if spec.RootVolume != nil {
		zones = append(zones, cmp.Or(spec.RootVolume.AvailabilityZone, spec.AvailabilityZone))
	}
	for _, device := range spec.AdditionalBlockDevices {
		if device.Name == etcdDevice && device.Storage.Type == "Volume" {
			zones = append(zones, cmp.Or(valueOr(device.Storage.Volume, BlockDeviceVolume{}).AvailabilityZone, spec.AvailabilityZone))
		}
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}
