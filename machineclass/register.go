package machineclass

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of a MachineClass.
var GroupVersion = schema.GroupVersion{Group: "machine.sapcloud.io", Version: "v1alpha1"}

// AddToScheme registers [MachineClass] and its list. A scheme holds one Go type for
// each kind, so it cannot hold machine-controller-manager's own types as well.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &MachineClass{}, &MachineClassList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
