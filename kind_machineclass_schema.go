package machinespec

import (
	"github.com/machinespec/machinespec/internal/schema"

	"github.com/machinespec/machinespec/machineclass"
)

func machineClassSchema(s *schema.Schema, _ schema.Builder) {
	s.At("provider").Enum = []any{machineclass.Provider, "", nil}
	s.When(schema.Lacks("credentialsSecretRef", schema.Object()), schema.Has("secretRef", schema.Object()))
	capacity := s.At("nodeTemplate.capacity")
	for _, resource := range []string{"cpu", "gpu", "memory"} {
		capacity.Always(schema.Has(resource, schema.Given()))
	}

	spec := s.At("providerSpec")
	spec.When(schema.Lacks("bootVolume.source", schema.Object()), schema.Has("imageId", schema.Text()))
	networking := spec.At("networking")
	networking.When(schema.Lacks("nicIds", schema.List(1)), schema.Has("networkId", schema.Text()))
	networking.When(schema.Has("networkId", schema.Text()),
		schema.Where("nicIds", schema.Refuse(schema.List(1), "Set networkId or nicIds, not both.")))
}

// forSTACKIT holds for a class that names no other cloud.
func forSTACKIT() *schema.Schema {
	return schema.Where("provider", &schema.Schema{Pattern: "^([Ss][Tt][Aa][Cc][Kk][Ii][Tt])?$"})
}
