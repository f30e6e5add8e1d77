package kmetal

import "github.com/machinespec/machinespec/finding"

// Rules returns the rules that are particular to a KMetal and to its chart values.
func Rules() []finding.Rule {
	return []finding.Rule{
		ruleCentralNodeRepeated, ruleCentralNodeSingle, ruleCentralNodesEven, ruleCentralNodeUnknown,
		ruleCentralNodeAddress, ruleTunnelSTT, ruleHostBits, ruleHostBitsIgnored, ruleIPv6Capitals, ruleReservedRange,
		ruleSingleAddress, ruleJoinOverlap, rulePodServiceOverlap, rulePrimaryCNIOverlap, rulePodsContainNode,
		ruleDualStack, ruleFamiliesDiffer, ruleGateway, ruleRangeEnds, ruleBlockedTwice,

		ruleNameRepeated, ruleNameReserved, ruleInterfaceTaken, ruleInterfaceIsParent, ruleAutoCreateWithoutTag,
		ruleDoubleTag, ruleExcludedNodeUnknown, ruleAllNodesExcluded, ruleControlPlaneIncluded, ruleNoExternalSubnet,
		ruleDefaultSubnet, ruleSubnetOverlap, ruleGatewayFamily, ruleGatewayNotExcluded, ruleExclusionOutside,
		ruleSubnetFull, ruleAddressNotExcluded, ruleSegmentShared,

		rulePoolOverlap, rulePoolInCluster, rulePoolContainsNode, rulePoolEdgeAddress, ruleTenantPoolOnProvider,

		ruleClassUnknown, ruleNoSnapshots, ruleClassNodeLocal, ruleClassShared, ruleBlockFirst, ruleClaimSetsNeeded,
		ruleAccessModes, ruleNoClusterClass, ruleChartValueType, ruleNoSnapshotClass, ruleSnapshotClassUnknown,
		ruleSnapshotDriver, ruleNoDiskTag, ruleClassOverridden,

		ruleNoUsers, ruleAccountName, ruleAccountGroup, ruleKubeSystemUser, ruleOwnerNotListed, ruleOwnerUnconfirmed,
		ruleAdministratorOwns, ruleAdministratorTooBroad, ruleGroupIgnored, rulePromotion,

		ruleSecondObject, ruleConsoleNoPool, ruleConsoleAddress, ruleConsolePlainHTTP, ruleIssuerKind,
		ruleNamespacedIssuer, ruleCertificateName, ruleNoImageVolumes, ruleImageVolumesUncertain, ruleImageSecret,
		ruleChartSecret, ruleSecretShared, ruleSecretElsewhere, ruleSecretMissing, ruleDeviceRepeated, ruleToleration,
		ruleUnschedulable, rulePlacementPartial,

		ruleRangeChanged, ruleLinkChanged, ruleSubnetRemoved, ruleSubnetChanged, rulePoolShrunk, ruleClassChanged,
		ruleUserDropped, ruleObjectDropped, ruleRenamed, ruleCentralMajority, ruleUnblocked, ruleEveryoneAdministers,

		ruleNoReplicas, ruleNoLeaderElection, ruleNotKept, ruleImageTag, ruleRequestAboveLimit, ruleCPULimit, ruleLogLevel,
		rulePortClash, ruleSelectorNotCleared, ruleTolerationsCleared, ruleSelfManaged, ruleSecurityLoosened,
	}
}
