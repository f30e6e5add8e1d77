# The first node of the cluster.
mode: hyperconverged-init
network:
  floatingIpCidrs: [10.200.0.0/24]
networks:
  storage: {cidr: 10.90.0.0/24, vlan: 290, mtu: 9000}
  overlay: {cidr: 10.91.0.0/24, vlan: 291, mtu: 9000}
  vips:
    api: 172.16.20.240
    postgres: 172.16.20.241
    openbao: 172.16.20.242
    ovnNb: 172.16.20.243
    ovnSb: 172.16.20.244
    vmselect: 172.16.20.245
    providerGw: 172.16.20.246
links:
  - {name: data, kind: bond, bondMode: 802.3ad, members: [ens2f0, ens2f1], purposes: [storage, overlay]}
storage:
  mdArrays:
    - {name: fast, level: 1, match: {transport: nvme}, count: 2}
  disks:
    - {device: /dev/md/fast, use: compute, class: fast}
    - {match: {rotational: true, minSize: 8T}, count: all, use: ceph}
