package machinespec

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/kmetal"
)

func kmetalKinds() []Kind {
	reads := []Kind{
		clusterScoped[kmetal.Node]("v1", "Node"),
		readByName(namespaced[kmetal.Secret]("v1", "Secret")),
		readByName(clusterScoped[kmetal.StorageClass]("storage.k8s.io/v1", "StorageClass")),
		clusterScoped[kmetal.VolumeSnapshotClass]("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass"),
		clusterScoped[kmetal.Tenant]("capsule.clastix.io/v1beta2", "Tenant"),
	}
	return []Kind{
		NewKind(Definition[kmetal.KMetal]{
			APIVersion: kmetal.GroupVersion.String(), Name: "KMetal", ClusterScoped: true, Rules: kmetal.Rules(), Reads: reads,
			Validate: func(platform *kmetal.KMetal, cluster *Set) finding.List {
				return kmetal.Validate(platform, cached(cluster, kmetalRelated))
			},
			ValidateUpdate: kmetal.ValidateUpdate,
			extras: extras{
				gather: kmetalRelated, schemaRules: kmetalSchema,
				names: func(platform any) []finding.Object { return namedByKMetal(&platform.(*kmetal.KMetal).Spec) },
			},
		}),
		NewKind(Definition[kmetal.Values]{
			Name: "kmetal-values", Reads: reads,
			Validate: func(values *kmetal.Values, cluster *Set) finding.List {
				return kmetal.ValidateValues(values, cached(cluster, kmetalRelated))
			},
			ValidateUpdate: kmetal.ValidateValuesUpdate,
			extras: extras{
				decoding: decode.Options{Lenient: true, MayBeNull: true}, schemaRules: chartValuesSchema,
				names: func(values any) []finding.Object { return namedByKMetal(values.(*kmetal.Values).KMetal.Spec) },
			},
		}),
	}
}

func namedByKMetal(spec *kmetal.Spec) (named []finding.Object) {
	if spec == nil {
		return nil
	}
	if storage := spec.Storage; storage != nil {
		for _, name := range []string{storage.UnderclusterClassName, storage.EtcdClassName, storage.TenantClassName} {
			named = append(named, finding.Object{Kind: "StorageClass", Name: name})
		}
	}
	if registry := spec.Registry; registry != nil {
		for _, name := range []string{registry.ImagePullSecretName, registry.ChartPullSecretName} {
			named = append(named, finding.Object{Kind: "Secret", Namespace: kmetal.OperatorNamespace, Name: name})
		}
	}
	return named
}

func kmetalRelated(s *Set) kmetal.Related {
	related := kmetal.Related{
		Nodes:                 all[kmetal.Node](s),
		StorageClasses:        all[kmetal.StorageClass](s),
		VolumeSnapshotClasses: all[kmetal.VolumeSnapshotClass](s),
		Tenants:               all[kmetal.Tenant](s),
		Secrets:               all[kmetal.Secret](s),
	}
	for _, platform := range all[*kmetal.KMetal](s) {
		related.KMetalNames = append(related.KMetalNames, platform.Name)
	}
	return related
}
