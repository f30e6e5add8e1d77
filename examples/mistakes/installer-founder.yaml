# $ machinespec installer validate --host examples/installer/host-rack.yaml --enable-mode hyperconverged-init
mode: hyperconverged-init
network:
  topology: bridged
  floatingIpCidrs: [10.200.0.0/24]
networks:
  storage: {cidr: 10.90.0.0/23, vlan: 90, mtu: 9000}
  overlay: {cidr: 10.90.1.0/24, vlan: 90}
  vips:
    api: 172.16.20.254
    postgres: 172.16.21.241
    openbao: 172.16.20.242
    ovnNb: 172.16.20.243
    ovnSb: 172.16.20.243
    vmselect: 172.16.20.245
    providerGw: 172.16.20.246
links:
  - name: data
    kind: bond
    members: [ens2f0, eno1]
    purposes: [storage, overlay]
storage:
  disks:
    - {device: /dev/sdb, use: ceph}
