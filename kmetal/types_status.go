package kmetal

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Status reports the progress of an install. The JSON names fluxVersion,
// installedVersion and desiredVersion are our choice, as kMetal's are not public.
//
// +kubebuilder:object:generate=true
type Status struct {
	// Version is the last release that was Ready as a whole.
	Version string `json:"version,omitempty"`
	// FluxVersion is the installed version of the first component.
	FluxVersion string `json:"fluxVersion,omitempty"`
	// Components has one entry for each component, in install order.
	Components []ComponentStatus `json:"components,omitempty"`
	// Conditions holds FluxReady and Ready.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// The types of condition.
const (
	// ConditionFluxReady follows the first component, without which nothing progresses.
	ConditionFluxReady = "FluxReady"
	// ConditionReady is true when every component is Ready at its desired version.
	ConditionReady = "Ready"
)

// ComponentStatus is the state of one component.
//
// +kubebuilder:object:generate=true
type ComponentStatus struct {
	// Name is the component's name.
	Name string `json:"name,omitempty"`
	// Phase is Pending, Installing, Upgrading, Ready or Failed.
	Phase Phase `json:"phase,omitempty"`
	// Message gives the cause of a failure, or names what a Pending component waits for.
	Message string `json:"message,omitempty"`
	// InstalledVersion is the version that is there now, if any.
	InstalledVersion string `json:"installedVersion,omitempty"`
	// DesiredVersion is the version that the release pins.
	DesiredVersion string `json:"desiredVersion,omitempty"`
}

// Phase is how far a component has come.
type Phase string

const (
	// PhasePending waits for an earlier component, however healthy this one is.
	PhasePending Phase = "Pending"
	// PhaseInstalling has no working version: none is there, or the desired one is not healthy.
	PhaseInstalling Phase = "Installing"
	// PhaseUpgrading is replacing another version.
	PhaseUpgrading Phase = "Upgrading"
	// PhaseReady is healthy at the desired version.
	PhaseReady Phase = "Ready"
	// PhaseFailed could not be installed or upgraded.
	PhaseFailed Phase = "Failed"
)
