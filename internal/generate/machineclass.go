package main

import (
	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec/machineclass"
)

func machineClassRules(s *jsonschema.Schema) {
	namespaced(s)
	at(s, "provider").Enum = []any{machineclass.Provider, "", nil}
	when(s, lacks("credentialsSecretRef", object()), has("secretRef", object()))
	capacity := at(s, "nodeTemplate.capacity")
	for _, resource := range []string{"cpu", "gpu", "memory"} {
		always(capacity, has(resource, given()))
	}

	spec := at(s, "providerSpec")
	when(spec, lacks("bootVolume.source", object()), has("imageId", text()))
	networking := at(spec, "networking")
	when(networking, lacks("nicIds", list(1)), has("networkId", text()))
	when(networking, has("networkId", text()), where("nicIds", refuse(list(1), "Set networkId or nicIds, not both.")))
}

// forSTACKIT holds for a class that names no other cloud.
func forSTACKIT() *jsonschema.Schema {
	return where("provider", &jsonschema.Schema{Pattern: "^([Ss][Tt][Aa][Cc][Kk][Ii][Tt])?$"})
}
