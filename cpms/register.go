package cpms

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const setKind = "ControlPlaneMachineSet"

// GroupVersion is the API group and version of a [ControlPlaneMachineSet].
var GroupVersion = schema.GroupVersion{Group: "machine.openshift.io", Version: "v1"}

// AddToScheme registers [ControlPlaneMachineSet] and its list. A scheme cannot also
// hold OpenShift's own types for them; use [Convert] on those.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ControlPlaneMachineSet{}, &ControlPlaneMachineSetList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
