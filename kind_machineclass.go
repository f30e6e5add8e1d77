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
		Reads: []Kind{readByName(namespaced[machineclass.Secret]("v1", "Secret"))},
		Validate: func(class *machineclass.MachineClass, cluster *Set) finding.List {
			return machineclass.Validate(class, cached(cluster, machineClassRelated))
		},
		extras: extras{
			isForeign: isForOtherCloud, gather: machineClassRelated,
			names:       func(class any) []finding.Object { return secretsOf(class.(*machineclass.MachineClass)) },
			schemaRules: machineClassSchema, schemaOnly: forSTACKIT(),
		},
	})}
}

func machineClassRelated(s *Set) machineclass.Related {
	return machineclass.Related{Secrets: all[machineclass.Secret](s)}
}

func secretsOf(class *machineclass.MachineClass) (secrets []finding.Object) {
	for _, ref := range []*machineclass.SecretReference{class.SecretRef, class.CredentialsSecretRef} {
		if ref != nil {
			secrets = append(secrets, finding.Object{Kind: "Secret", Namespace: ref.Namespace, Name: ref.Name})
		}
	}
	return secrets
}

func isForOtherCloud(class *source.Node) bool {
	provider := plain(class.StringAt("provider"))
	_, meansOurs := spelling.Nearest(provider, []string{machineclass.Provider})
	isPlaceholder := strings.ContainsAny(provider, "{}$<>%")
	return provider != "" && !meansOurs && !isPlaceholder
}
