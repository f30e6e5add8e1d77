package kmetal

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of a KMetal.
var GroupVersion = schema.GroupVersion{Group: "clastix.io", Version: "v1"}

// AddToScheme registers [KMetal] and its list. A scheme holds one Go type for each
// kind, so it cannot hold Clastix's own types as well.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &KMetal{}, &KMetalList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
