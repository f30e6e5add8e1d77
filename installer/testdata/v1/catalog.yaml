availableModes: [single-node, hyperconverged-init, hyperconverged-join]
region: stored
services:
  - {key: dns, label: DNS, description: Names., default: false}
  - {key: loadBalancer, label: Load balancer, description: Spreads traffic., default: true}
clusterServices:
  - {key: objectStorage, label: Buckets, description: In Ceph., default: true}
floatingCandidates: [10.210.0.0/24, 10.211.0.0/23]
storageNetwork: {cidr: 10.70.0.0/24, vlan: 70, mtu: 8900}
overlayNetwork: {cidr: 10.71.0.0/24, vlan: 71, mtu: 8800}
fallbackNetworks: [10.72.0.0/24]
defaultVpcCidr: 10.170.0.0/16
transitCidr: 10.254.0.0/16
platformRanges: [100.64.0.0/10]
unusableRanges: [127.0.0.0/8]
minRootBytes: 53687091200
minComputeTailBytes: 21474836480
minDataDiskBytes: 10737418240
raid:
  levels:
    - {level: 1, minMembers: 2, evenMembers: true, redundant: true, description: Mirror.}
    - {level: 0, minMembers: 3, evenMembers: false, redundant: false, description: Stripe.}
  memberOverheadMiB: 130
  sizeTolerancePercent: 2
reservation:
  singleNode: {cpuThreads: 3, memoryMiB: 6144}
  hyperconverged: {cpuThreads: 5, memoryMiB: 10240}
  growthDivisor: 16
  memoryStepMiB: 512
  capDivisor: 3
  minimum: {cpuThreads: 2, memoryMiB: 1024}
  perCephOsd: {cpuThreads: 1, memoryMiB: 4096}
plannedSizes: [5, 7]
defaultPlannedSize: 5
bondModes: [802.3ad, active-backup]
steps:
  - {name: firstboot/raid, label: Arrays}
  - {name: readiness, label: Waiting}
ntpPool: [time.example.com]
upgradesMirrorUrl: https://stored.example.com/releases
lockout: {attempts: 3, seconds: 60}
