package machinespec

import (
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/tree"
	"github.com/machinespec/machinespec/machineclass"
)

func machineClassRow() row {
	return row{
		rules: machineclass.Rules(),
		kinds: []kind{
			checked(machineclass.GroupVersion.WithKind("MachineClass"), fields.Namespaced, hooks[machineclass.MachineClass]{
				validate: func(class *machineclass.MachineClass, cluster *Set) finding.List {
					return machineclass.Validate(class, machineclass.Related{Secrets: all[machineclass.Secret](cluster)})
				},
				foreign: func(class *tree.Node) bool {
					provider := plain(class.StringAt("provider"))
					_, meansOurs := spelling.Nearest(provider, []string{machineclass.Provider})
					isPlaceholder := strings.ContainsAny(provider, "{}$<>%")
					return provider != "" && !meansOurs && !isPlaceholder
				},
			}),
			read[machineclass.Secret]("v1", "Secret", fields.Namespaced),
		},
	}
}
