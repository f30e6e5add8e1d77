package machinespec

import (
	"cmp"
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/source"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/machineclass"
)

func machineClassKinds() []Kind {
	type class = machineclass.MachineClass
	deployment := NewKind(Definition[machineclass.Deployment]{
		APIVersion: machineclass.GroupVersion.String(), Name: "MachineDeployment", Related: true,
		Plan: func(old, next *machineclass.Deployment, before, after *Set) finding.Impact {
			return machineclass.PlanDeploymentChange(old, next, classesOf(old, before), classesOf(next, after))
		},
	})
	return []Kind{NewKind(Definition[class]{
		APIVersion: machineclass.GroupVersion.String(), Name: "MachineClass", ShortName: "mcc", Rules: machineclass.Rules(),
		Reads:    []Kind{readByName(namespaced[machineclass.Secret]("v1", "Secret"))},
		Validate: func(c *class, cluster *Set) finding.List { return machineclass.Validate(c, relatedTo(c, cluster)) },
		Plan: func(old, next *class, before, after *Set) finding.Impact {
			related := relatedTo(next, after)
			if next == nil {
				related.Deployments = cached(after, deploymentsByClass)[old.Name]
			}
			return machineclass.PlanChange(old, next, relatedTo(old, before), related)
		},
		extras: extras{
			isForeign: isForOtherCloud, gather: machineClassRelated, normalize: defaulted(machineclass.Default),
			names: func(c any) []finding.Object { return secretsOf(c.(*class)) },
			update: func(c, old any, cluster, previous *Set) finding.List {
				return machineclass.ValidateUpdate(c.(*class), old.(*class), relatedTo(c.(*class), cluster), relatedTo(old.(*class), previous))
			},
			parts:       []part{partOf("providerSpec", func(c *class) *machineclass.ProviderSpec { return c.ProviderSpec })},
			schemaRules: machineClassSchema, schemaOnly: forSTACKIT(),
		},
	}), deployment}
}

func machineClassRelated(s *Set) machineclass.Related {
	return machineclass.Related{
		Secrets: all[machineclass.Secret](s), Classes: all[machineclass.MachineClass](s), Deployments: all[machineclass.Deployment](s),
	}
}

// relatedTo holds only the Secrets that a class may mean, so that it need not search all.
func relatedTo(class *machineclass.MachineClass, s *Set) (related machineclass.Related) {
	if class != nil {
		related.Secrets = named[machineclass.Secret](s, secretsOf(class)...)
	}
	return related
}

func classesOf(deployment *machineclass.Deployment, s *Set) (related machineclass.Related) {
	if deployment != nil {
		namespace, name := cmp.Or(deployment.Namespace, anyNamespace), deployment.Spec.Template.Spec.Class.Name
		related.Classes = named[machineclass.MachineClass](s, finding.Object{Kind: "MachineClass", Namespace: namespace, Name: name})
	}
	return related
}

func deploymentsByClass(s *Set) map[string][]machineclass.Deployment {
	byClass := map[string][]machineclass.Deployment{}
	for _, deployment := range all[machineclass.Deployment](s) {
		name := deployment.Spec.Template.Spec.Class.Name
		byClass[name] = append(byClass[name], deployment)
	}
	return byClass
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
