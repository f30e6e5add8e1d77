mode: hyperconverged-init
profile: hyperconverged
region: north
services: {dns: true, loadBalancer: false, objectStorage: true}
network: {topology: routed-host, floatingIpCidrs: [10.210.0.0/24, 10.212.0.0/26], defaultVpcCidr: 10.171.0.0/16}
networks:
  storage: {cidr: 10.70.0.0/24, vlan: 0, mtu: 9000}
  overlay: {cidr: 10.71.0.0/24, vlan: 71, mtu: 1600}
  vips:
    api: 192.168.12.240
    postgres: 192.168.12.241
    openbao: 192.168.12.242
    ovnNb: 192.168.12.243
    ovnSb: 192.168.12.244
    vmselect: 192.168.12.245
    providerGw: 192.168.12.246
links:
  - {name: ceph, kind: bond, members: [ens1, ens2], bondMode: active-backup, purposes: [storage]}
  - {name: vms, kind: ethernet, members: [ens3], purposes: [overlay, provider]}
cluster: {plannedSize: 7}
storage:
  disks:
    - {device: /dev/md/bulk, use: compute, class: bulk}
    - {device: /dev/sdc, use: ceph}
  mdArrays:
    - {name: bulk, level: 1, members: [/dev/disk/by-id/wwn-0x5000000000000a01, /dev/sdb]}
hostReservation: {cpuThreads: 12, memoryMiB: 32768}
time: {ntpServers: [192.168.12.1, time.example.com]}
advanced: {devMode: true, upgradesMirrorUrl: "http://mirror.example.com:8080/releases"}
