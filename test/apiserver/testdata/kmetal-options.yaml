# The choices that examples/manifests/kmetal.yaml does not make, laid over its spec.
networking:
  kubeOVN: {tunnelType: vxlan}
  providerNetworks:
    - name: trunk
      interface: eno4
      autoCreateVLANSubinterface: true
      subnets:
        - {name: external, vlanID: 4094, cidrBlock: 198.51.100.0/24, gateway: 198.51.100.1, excludeIPs: [198.51.100.1]}
storage:
  etcdClassName: platform
  tenantClaimPropertySets:
    - {accessModes: [ReadWriteMany], volumeMode: Block}
    - {accessModes: [ReadWriteOnce, ReadOnlyMany]}
multiTenancy:
  users:
    - {kind: User, name: alice}
    - {kind: ServiceAccount, name: "system:serviceaccount:tenant-robots:research"}
  ignoreUserWithGroups: [auditors]
  allowServiceAccountPromotion: true
console:
  tls:
    issuerRef: {name: company-ca, kind: Issuer}
kubevirt:
  permittedHostDevices:
    - {pciVendorSelector: "10DE:2330", resourceName: nvidia.com/h100}
  mediatedDevices:
    - {mdevNameSelector: GRID T4-1Q, resourceName: nvidia.com/t4-1q}
placement:
  nodeSelector: {node-role.kubernetes.io/control-plane: ""}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
