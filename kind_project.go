package machinespec

import (
	"github.com/machinespec/machinespec/internal/project"
	"github.com/machinespec/machinespec/internal/schema"
)

// projectKind has only a schema. Package gitops reads the file.
func projectKind() Kind {
	return NewKind(Definition[project.File]{Name: "config", extras: extras{schemaRules: func(s *schema.Schema, _ schema.Builder) {
		s.At("clusters[].vars").AdditionalProperties.Type = schema.Types{"string", "number", "boolean", "null"}
	}}})
}
