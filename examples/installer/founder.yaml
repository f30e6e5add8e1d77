# A draft for host-rack.yaml: the first node of a cluster.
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
    - {name: fast, level: 1, members: [/dev/nvme0n1, /dev/nvme1n1]}
  disks:
    - {device: /dev/md/fast, use: compute, class: fast}
    - {device: /dev/sdb, use: ceph}
    - {device: /dev/sdc, use: ceph}
