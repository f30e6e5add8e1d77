# $ machinespec check --previous examples/manifests/kmetal.yaml
# This spec would do for a new platform. It harms the one that is running.
apiVersion: clastix.io/v1
kind: KMetal
metadata:
  name: kmetal
spec:
  networking:
    kubeOVN:
      podCIDR: 10.50.0.0/16
      tunnelInterface: bond0.110
      centralNodes: [rack1-a, rack1-b, rack1-c]
    serviceCIDR: 10.96.0.0/16
    providerNetworks:
      - name: public
        interface: bond0.120
        excludeNodes: [rack1-cp]
        subnets:
          - name: external
            cidrBlock: 192.0.2.0/26
            gateway: 192.0.2.1
            excludeIPs: [192.0.2.1..192.0.2.9]
      - name: private
        interface: eno3
        excludeNodes: [rack1-cp]
        subnets:
          - name: lab
            vlanID: 131
            cidrBlock: 172.22.131.0/24
            gateway: 172.22.131.254
            excludeIPs: [172.22.131.254]
    defaultProviderSubnet: external
    extraBlockedEgressCIDRs: [172.22.0.0/24]
    loadBalancer:
      tenantControlPlanes:
        addresses: [172.22.8.64/27]
      management:
        addresses: [172.22.0.200-172.22.0.219]
  storage:
    underclusterClassName: platform
    tenantClassName: tenant-ssd
    tenantClaimPropertySets:
      - accessModes: [ReadWriteOnce]
  clusterClass:
    values:
      dataVolume:
        volumeSnapshotClass: platform-snapshots
      kubeadm:
        containerDisk:
          tag: v1.35.2
  multiTenancy:
    users:
      - kind: Group
        name: tenant-owners
    administrators:
      - kind: Group
        name: platform-team
  console:
    address: 172.22.0.200
    tls:
      dnsNames: [console.example.org]
  registry:
    imagePullSecretName: registry-images
    chartPullSecretName: registry-charts
