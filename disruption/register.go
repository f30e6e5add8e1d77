package disruption

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of all four kinds.
var GroupVersion = schema.GroupVersion{Group: "liken.sh", Version: "v1alpha1"}

const (
	budgetKind     = "MachineDisruptionBudget"
	disruptionKind = "Disruption"
	machineKind    = "Machine"
	clusterKind    = "Cluster"
)

// AddToScheme registers the four kinds and their lists, so that a client can get,
// list and watch them. The scheme cannot hold liken's own types as well.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&MachineDisruptionBudget{}, &MachineDisruptionBudgetList{},
		&Disruption{}, &DisruptionList{},
		&Machine{}, &MachineList{},
		&Cluster{}, &ClusterList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
