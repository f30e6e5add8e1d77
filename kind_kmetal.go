package machinespec

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/kmetalchart"
	"github.com/machinespec/machinespec/internal/tree"
	"github.com/machinespec/machinespec/kmetal"
)

func kmetalRow() row {
	return row{
		rules: kmetal.Rules(),
		kinds: []kind{
			checked(kmetal.GroupVersion.WithKind("KMetal"), fields.ClusterScoped, hooks[kmetal.KMetal]{
				validate: func(platform *kmetal.KMetal, cluster *Set) finding.List {
					return kmetal.Validate(platform, kmetalRelated(cluster))
				},
				update: kmetal.ValidateUpdate,
			}),
			kmetalValuesKind(),
			read[kmetal.Node]("v1", "Node", fields.ClusterScoped),
			read[kmetal.Secret]("v1", "Secret", fields.Namespaced),
			read[kmetal.StorageClass]("storage.k8s.io/v1", "StorageClass", fields.ClusterScoped),
			read[kmetal.VolumeSnapshotClass]("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass", fields.ClusterScoped),
			read[kmetal.Tenant]("capsule.clastix.io/v1beta2", "Tenant", fields.ClusterScoped),
		},
	}
}

func kmetalValuesKind() kind {
	k := kindless("kmetal-values", decode.Options{}, hooks[kmetal.Values]{
		validate: func(values *kmetal.Values, cluster *Set) finding.List {
			return kmetal.ValidateValues(values, kmetalRelated(cluster))
		},
		update: kmetal.ValidateValuesUpdate,
	})
	// Helm gives null a meaning of its own.
	k.decode = func(n *tree.Node) (any, decode.Result) {
		values := new(kmetal.Values)
		return values, kmetalchart.Decode(n, values)
	}
	return k
}

func kmetalRelated(cluster *Set) kmetal.Related {
	related := kmetal.Related{
		Nodes:                 all[kmetal.Node](cluster),
		StorageClasses:        all[kmetal.StorageClass](cluster),
		VolumeSnapshotClasses: all[kmetal.VolumeSnapshotClass](cluster),
		Tenants:               all[kmetal.Tenant](cluster),
		Secrets:               all[kmetal.Secret](cluster),
	}
	platforms := all[kmetal.KMetal](cluster)
	for i := range platforms {
		related.KMetalNames = append(related.KMetalNames, platforms[i].Name)
	}
	return related
}
