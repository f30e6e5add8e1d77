package main

import (
	"reflect"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec/cpms"
)

const (
	openStackKind = "OpenstackProviderSpec"
	machineLabel  = "machine.openshift.io/cluster-api-"
)

func cpmsRules(s, openStack *jsonschema.Schema) {
	namespaced(s)
	always(s, has("metadata.name", is("cluster")))

	selector := at(s, "spec.selector")
	selectorRules(selector)
	labelRules(at(selector, "matchLabels"))
	applyFormat(at(selector, "matchExpressions[].key"), "label-key", false)
	applyFormat(at(selector, "matchExpressions[].values[]"), "label-value", false)

	template := at(s, "spec.template."+cpms.MachineTypeV1Beta1)
	templateLabelRules(at(template, "metadata.labels"))
	require(at(template, "spec.metadata.ownerReferences[]"), "apiVersion", "kind", "name", "uid")
	domainRules(at(template, "failureDomains"))

	value := at(template, "spec.providerSpec.value")
	value.If, value.Then = has("kind", is(openStackKind)), openStack
	when(template, has("failureDomains.platform", is(cpms.OpenStack)), where("spec.providerSpec.value", has("kind", is(openStackKind))))
}

func templateLabelRules(labels *jsonschema.Schema) {
	labelRules(labels)
	required := &jsonschema.Schema{Properties: jsonschema.NewProperties()}
	required.Properties.Set(machineLabel+"cluster", &jsonschema.Schema{Type: "string", Description: "The cluster's ID. Copy it from a control-plane Machine."})
	required.Properties.Set(machineLabel+"machine-role", is("master"))
	required.Properties.Set(machineLabel+"machine-type", is("master"))
	required.Required = slices.Collect(required.Properties.KeysFromOldest())
	always(labels, required)
}

func domainRules(domains *jsonschema.Schema) {
	union(domains, "platform", string(cpms.AWS), string(cpms.Azure), string(cpms.GCP), string(cpms.Nutanix), string(cpms.OpenStack), string(cpms.VSphere))
	for _, name := range []string{"nutanix", "openstack", "vsphere"} {
		at(domains, name).MinItems = new(uint64(1))
	}
	when(at(domains, "openstack[]"), lacks("rootVolume", object()), has("availabilityZone", given()))
	when(at(domains, "openstack[].rootVolume"), lacks("availabilityZone", given()), has("volumeType", given()))
	when(at(domains, "aws[]"), lacks("subnet", object()), has("placement", object()))
	union(at(domains, "aws[].subnet"), "type", "ID", "ARN", "Filters")
}

// union asks for the key that the discriminator names, in lower case, and for no other.
func union(s *jsonschema.Schema, discriminator string, members ...string) {
	for _, member := range members {
		key := strings.ToLower(member)
		when(s, has(discriminator, is(member)), has(key, given()))
		when(s, lacks(discriminator, is(member)), where(key, refuse(given(), key+" needs "+discriminator+": "+member+".")))
	}
}

func (g *generator) embeddedOpenStack() *jsonschema.Schema {
	s := g.value(reflect.TypeFor[cpms.OpenStackProviderSpec]())
	openStackRules(s)
	return s
}

func openStackRules(s *jsonschema.Schema) {
	s.Description = "A Nova server, as the provider spec of an OpenShift Machine describes it."
	at(s, "apiVersion").Description = "The API group and version of the provider spec, such as machine.openshift.io/v1alpha1."
	// A number for a string is only a warning here.
	walk(s, func(value *jsonschema.Schema) {
		if types := typesOf(value); slices.Contains(types, "string") && value.Format == "" {
			setTypes(value, slices.Insert(types, 1, "number")...)
		}
	})
	// Nothing reads it, and it would be a fifth of the schema.
	metadata := at(s, "metadata")
	metadata.Properties, metadata.AdditionalProperties = nil, nil

	kind := at(s, "kind")
	kind.Description, kind.Enum = "The kind of the provider spec: "+openStackKind+", with a small s.", []any{openStackKind, "", nil}
	setTypes(kind, "string", "null")
	when(at(s, "additionalBlockDevices[]"), has("name", is("etcd")), has("sizeGiB", &jsonschema.Schema{Type: "integer", Minimum: "10"}))
}
