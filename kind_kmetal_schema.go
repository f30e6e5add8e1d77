package machinespec

import "github.com/machinespec/machinespec/internal/schema"

func kmetalSchema(s *schema.Schema, _ schema.Builder) { kmetalSpecSchema(s.At("spec")) }

func kmetalSpecSchema(spec *schema.Schema) {
	spec.When(schema.Has("console", schema.Object()), schema.Where("networking.loadBalancer", schema.Has("management", schema.Object())))
	spec.At("networking.kubeOVN.centralNodes").UniqueItems = true
	tolerationSchema(spec.At("placement.tolerations[]"))

	const alone = "ReadWriteOncePod"
	spec.At("storage.tenantClaimPropertySets[].accessModes").When(&schema.Schema{Contains: schema.Is(alone)},
		schema.Each(schema.Refuse(schema.Not(schema.Is(alone)), alone+" cannot be combined with another access mode.")))
}

func tolerationSchema(toleration *schema.Schema) {
	toleration.When(schema.Lacks("key", schema.Text()), schema.Has("operator", schema.Is("Exists")))
	toleration.When(schema.Has("operator", schema.Is("Exists")),
		schema.Where("value", schema.Refuse(schema.Text(), "The operator Exists takes no value.")))
	toleration.When(schema.Has("tolerationSeconds", schema.Given()), schema.Has("effect", schema.Is("NoExecute")))
}

func chartValuesSchema(s *schema.Schema, _ schema.Builder) {
	s.Description = "Values for the kmetal-operator Helm chart. Helm merges them over the chart's defaults."
	s.AllowNull() // A file of comments alone.
	tolerationSchema(s.At("tolerations[]"))
	s.When(schema.Has("leaderElection.enabled", schema.Is(false)),
		schema.Where("replicaCount", schema.Refuse(schema.AtLeast(2), "Several replicas need leader election.")))

	// A spec that sets nothing is the chart's way to create no object.
	spec := s.At("kmetal.spec")
	kmetalSpecSchema(spec)
	setsSomething := schema.Not(&schema.Schema{AdditionalProperties: schema.OfType("null")})
	var required []*schema.Schema
	for _, name := range spec.Required {
		spec.At(name).AllowNull()
		required = append(required, schema.Has(name, schema.Object()))
	}
	spec.Required = nil
	spec.When(setsSomething, required...)
}
