package machinespec

import (
	"cmp"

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
				return cached(cluster, kmetalValidator).Validate(platform)
			},
			ValidateUpdate: kmetal.ValidateUpdate,
			Plan: func(old, next *kmetal.KMetal, _, after *Set) finding.Impact {
				return kmetal.PlanChange(old, cmp.Or(next, successor(old, after)), kmetal.Related{}, kmetal.Related{})
			},
			extras: extras{
				renames: true, normalize: defaulted(kmetal.Default), gather: kmetalRelated, schemaRules: kmetalSchema,
				names: func(platform any) []finding.Object { return namedByKMetal(&platform.(*kmetal.KMetal).Spec) },
			},
		}),
		NewKind(Definition[kmetal.Values]{
			Name: "kmetal-values", Reads: reads,
			Validate: func(values *kmetal.Values, cluster *Set) finding.List {
				return cached(cluster, kmetalValidator).ValidateValues(values)
			},
			ValidateUpdate: kmetal.ValidateValuesUpdate,
			Plan: func(old, next *kmetal.Values, _, after *Set) finding.Impact {
				if moved := successor(old.Object(), after); moved != nil && next.Object() == nil {
					return kmetal.PlanChange(old.Object(), moved, kmetal.Related{}, kmetal.Related{})
				}
				return kmetal.PlanValuesChange(old, next, kmetal.Related{}, kmetal.Related{})
			},
			extras: extras{
				normalize: normalizeValues,
				parts:     []part{partOf("kmetal", (*kmetal.Values).Object)},
				decoding:  decode.Options{Lenient: true, MayBeNull: true}, schemaRules: chartValuesSchema,
				names: func(values any) []finding.Object { return namedByKMetal(values.(*kmetal.Values).KMetal.Spec) },
			},
		}),
	}
}

// successor returns the object of the same name in a set, whether it is written out or a
// chart creates it. One that moves from one to the other is not deleted.
func successor(old *kmetal.KMetal, s *Set) *kmetal.KMetal {
	if old == nil {
		return nil
	}
	return cached(s, func(s *Set) map[string]*kmetal.KMetal {
		byName := map[string]*kmetal.KMetal{}
		for _, values := range all[*kmetal.Values](s) {
			if platform := values.Object(); platform != nil {
				byName[platform.Name] = platform
			}
		}
		for _, platform := range all[*kmetal.KMetal](s) {
			byName[platform.Name] = platform
		}
		return byName
	})[old.Name]
}

func normalizeValues(value any) any {
	values := *value.(*kmetal.Values)
	if platform := values.Object().DeepCopy(); platform != nil {
		kmetal.Default(platform)
		values.KMetal.Spec = &platform.Spec
	}
	return &values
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

func kmetalValidator(s *Set) *kmetal.Validator { return kmetal.NewValidator(kmetalRelated(s)) }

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
