package disruption

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node is the part of a Kubernetes Node that a rollout depends on.
// Never write one back whole: the other fields would be lost.
type Node struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   NodeSpec   `json:"spec,omitzero"`
	Status NodeStatus `json:"status,omitzero"`
}

// NodeSpec says whether a Node is cordoned.
type NodeSpec struct {
	Unschedulable bool `json:"unschedulable,omitempty"`
}

// NodeStatus says whether a Node is Ready, and what it runs.
type NodeStatus struct {
	Conditions []NodeCondition `json:"conditions,omitempty"`
	NodeInfo   NodeInfo        `json:"nodeInfo,omitzero"`
}

// NodeCondition is one condition of a Node. Only Ready is read.
type NodeCondition struct {
	Type   string                 `json:"type"`
	Status metav1.ConditionStatus `json:"status"`
}

// NodeInfo holds the versions that a Node runs.
type NodeInfo struct {
	KernelVersion  string `json:"kernelVersion,omitempty"`
	KubeletVersion string `json:"kubeletVersion,omitempty"`
}

func (n *Node) member() Member {
	_, isControlPlane := n.Labels["node-role.kubernetes.io/control-plane"]
	_, isMaster := n.Labels["node-role.kubernetes.io/master"]
	isReady := slices.Contains(n.Status.Conditions, NodeCondition{Type: "Ready", Status: metav1.ConditionTrue})
	return Member{
		Name: n.Name, Labels: n.Labels, Leader: isControlPlane || isMaster,
		Available: isReady && !n.Spec.Unschedulable, NoStatus: len(n.Status.Conditions) == 0 && !n.Spec.Unschedulable,
		Kernel: n.Status.NodeInfo.KernelVersion, Kubelet: n.Status.NodeInfo.KubeletVersion,
	}
}
