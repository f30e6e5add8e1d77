package cpms

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Infrastructure is the part of the config.openshift.io/v1 object named "cluster" that the
// operator and Machine admission read. It must never be written back.
type Infrastructure struct {
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   InfrastructureSpec   `json:"spec,omitzero"`
	Status InfrastructureStatus `json:"status,omitzero"`
}

// InfrastructureSpec holds the failure domains of vSphere and Nutanix.
type InfrastructureSpec struct {
	PlatformSpec PlatformSpec `json:"platformSpec,omitzero"`
}

// PlatformSpec has one entry, for the cluster's platform.
type PlatformSpec struct {
	Type    Platform             `json:"type,omitempty"`
	VSphere *VSpherePlatformSpec `json:"vsphere,omitempty"`
	Nutanix *NutanixPlatformSpec `json:"nutanix,omitempty"`
}

// InfrastructureStatus holds what Machine admission takes its defaults from.
type InfrastructureStatus struct {
	// InfrastructureName starts the default names of networks, folders and templates.
	InfrastructureName string         `json:"infrastructureName,omitempty"`
	PlatformStatus     PlatformStatus `json:"platformStatus,omitzero"`
}

// PlatformStatus has one entry, for the cluster's platform.
type PlatformStatus struct {
	Type Platform           `json:"type,omitempty"`
	AWS  *AWSPlatformStatus `json:"aws,omitempty"`
}

// AWSPlatformStatus holds the default region.
type AWSPlatformStatus struct {
	Region string `json:"region,omitempty"`
}

// id is "" if it is not known.
func (i *Infrastructure) id() string {
	if i == nil {
		return ""
	}
	return i.Status.InfrastructureName
}

func (i *Infrastructure) awsRegion() string {
	return valueOr(i.Status.PlatformStatus.AWS, AWSPlatformStatus{}).Region
}
