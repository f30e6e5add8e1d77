package main

import "github.com/invopop/jsonschema"

func kmetalRules(spec *jsonschema.Schema) {
	when(spec, has("console", object()), where("networking.loadBalancer", has("management", object())))
	at(spec, "networking.kubeOVN.centralNodes").UniqueItems = true
	tolerationRules(at(spec, "placement.tolerations[]"))

	const alone = "ReadWriteOncePod"
	when(at(spec, "storage.tenantClaimPropertySets[].accessModes"), &jsonschema.Schema{Contains: is(alone)},
		each(refuse(not(is(alone)), alone+" stands beside no other mode.")))
}

func tolerationRules(toleration *jsonschema.Schema) {
	when(toleration, lacks("key", text()), has("operator", is("Exists")))
	when(toleration, has("operator", is("Exists")), where("value", refuse(text(), "The operator Exists takes no value.")))
	when(toleration, has("tolerationSeconds", given()), has("effect", is("NoExecute")))
}

func chartValuesRules(s *jsonschema.Schema) {
	s.Description = "Values for the kmetal-operator Helm chart. Helm merges them over the chart's defaults."
	allowNull(s) // A file of comments alone.
	tolerationRules(at(s, "tolerations[]"))
	when(s, has("leaderElection.enabled", is(false)),
		where("replicaCount", refuse(&jsonschema.Schema{Type: "integer", Minimum: "2"}, "Several replicas need leader election.")))

	// A spec that sets nothing is the chart's way to create no object.
	spec := at(s, "kmetal.spec")
	kmetalRules(spec)
	setsSomething := not(&jsonschema.Schema{AdditionalProperties: &jsonschema.Schema{Type: "null"}})
	var required []*jsonschema.Schema
	for _, name := range spec.Required {
		allowNull(at(spec, name))
		required = append(required, has(name, object()))
	}
	spec.Required = nil
	when(spec, setsSomething, required...)
}
