package kmetal

import "github.com/machinespec/machinespec/finding"

// Rules about the values of the operator's chart.
var (
	ruleNoReplicas = finding.Rule{
		ID: "kmetal/values-no-replicas", Severity: finding.Warning, Fixes: finding.UnsafeFixes,
		Summary:     "replicaCount is 0.",
		Explanation: "No operator runs. What is installed keeps running, but nothing is changed or repaired.",
	}
	ruleNoLeaderElection = finding.Rule{
		ID: "kmetal/values-leader-election", Severity: finding.Error, Fixes: finding.UnsafeFixes,
		Summary:     "There are several replicas and no leader election.",
		Explanation: "Each would install and upgrade the same components at the same time.",
	}
	ruleNotKept = finding.Rule{
		ID: "kmetal/values-not-kept", Severity: finding.Warning, Fixes: finding.UnsafeFixes,
		Summary:     "kmetal.keepOnUninstall is off.",
		Explanation: "The KMetal object owns every component, so uninstalling the chart would remove them all.",
	}
	ruleImageTag = finding.Rule{
		ID: "kmetal/values-image-tag", Severity: finding.Warning, Fixes: finding.UnsafeFixes,
		Summary:     "image.tag is set.",
		Explanation: "The operator's image pins the set of components and all their versions.",
	}
	ruleRequestAboveLimit = finding.Rule{
		ID: "kmetal/values-request-above-limit", Severity: finding.Error,
		Summary: "The operator requests more of a resource than its limit.",
		Explanation: "Helm merges resources with the chart's own: requests of 100m and 128Mi, and a limit of 512Mi. " +
			"Setting one side alone can cross the other.",
	}
	ruleCPULimit = finding.Rule{
		ID: "kmetal/values-cpu-limit", Severity: finding.Warning, Fixes: finding.UnsafeFixes,
		Summary:     "The operator has a CPU limit.",
		Explanation: "The chart has none on purpose: a throttled reconcile looks like a stalled install.",
	}
	ruleLogLevel = finding.Rule{
		ID: "kmetal/values-log-level", Severity: finding.Note,
		Summary:     "logLevel is not info, 1 or 2.",
		Explanation: "Only those three are documented.",
	}
	rulePortClash = finding.Rule{
		ID: "kmetal/values-port-clash", Severity: finding.Error,
		Summary:     "metrics.port and healthProbe.port are equal.",
		Explanation: "One process listens on both. They default to 8080 and 8081.",
	}
	ruleSelectorNotCleared = finding.Rule{
		ID: "kmetal/values-selector-not-cleared", Severity: finding.Warning, Fixes: finding.UnsafeFixes,
		Summary:     "nodeSelector is {}.",
		Explanation: "Helm merges maps, so the default selector stays. Only null removes it.",
	}
	ruleTolerationsCleared = finding.Rule{
		ID: "kmetal/values-tolerations-cleared", Severity: finding.Warning,
		Summary:     "tolerations is empty while the default node selector stays.",
		Explanation: "Helm replaces lists whole. On a tainted control plane the operator stays Pending.",
	}
	ruleSelfManaged = finding.Rule{
		ID: "kmetal/values-self-managed", Severity: finding.Note,
		Summary:     "The chart is told not to create the CRDs, the role or the ServiceAccount.",
		Explanation: "The operator needs all three, so they must come from somewhere else.",
	}
	ruleSecurityLoosened = finding.Rule{
		ID: "kmetal/values-security-loosened", Severity: finding.Note, Fixes: finding.UnsafeFixes,
		Summary:     "A security context is looser than the chart's.",
		Explanation: "By default the operator runs as non-root, with a read-only root and no capabilities.",
	}
)
