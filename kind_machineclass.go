package machinespec

import (
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/source"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/machineclass"
)

func machineClassKinds() []Kind {
	return []Kind{NewKind(Definition[machineclass.MachineClass]{
		APIVersion: machineclass.GroupVersion.String(), Name: "MachineClass", Rules: machineclass.Rules(),
		Reads: []Kind{namespaced[machineclass.Secret]("v1", "Secret")},
		Validate: func(class *machineclass.MachineClass, cluster *Set) finding.List {
			return machineclass.Validate(class, cached(cluster, machineClassRelated))
		},
		extras: extras{
			isForeign: isForOtherCloud, gather: machineClassRelated,
			schemaRules: machineClassSchema, schemaOnly: forSTACKIT(),
		},
	})}
}

func machineClassRelated(s *Set) machineclass.Related {
	return machineclass.Related{Secrets: all[machineclass.Secret](s)}
}

func isForOtherCloud(class *source.Node) bool {
	provider := plain(class.StringAt("provider"))
	_, meansOurs := spelling.Nearest(provider, []string{machineclass.Provider})
	isPlaceholder := strings.ContainsAny(provider, "{}$<>%")
	return provider != "" && !meansOurs && !isPlaceholder
}
