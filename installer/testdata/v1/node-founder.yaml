mode: ha-init
profile: hyperconverged
region: north
services:
  dns: true
  load_balancer: false
  object_storage: true
network:
  topology: routed-host
  floating_ip_cidrs:
    - 10.210.0.0/24
    - 10.212.0.0/26
  default_vpc_cidr: 10.171.0.0/16
networks:
  storage:
    cidr: 10.70.0.0/24
    vlan: 0
    mtu: 9000
  overlay:
    cidr: 10.71.0.0/24
    vlan: 71
    mtu: 1600
links:
  - name: ceph
    kind: bond
    members:
      - ens1
      - ens2
    bond_mode: active-backup
    purposes:
      - storage
  - name: vms
    kind: ethernet
    members:
      - ens3
    purposes:
      - overlay
      - provider
cluster:
  vips:
    api: 192.168.12.240
    postgres: 192.168.12.241
    openbao: 192.168.12.242
    ovn_nb: 192.168.12.243
    ovn_sb: 192.168.12.244
    vmselect: 192.168.12.245
    provider_gw: 192.168.12.246
  planned_size: 7
storage:
  os_disk_layout: compute-tail
  disks:
    - device: /dev/md/bulk
      use: compute
      class: bulk
    - device: /dev/sdc
      use: ceph
  md_arrays:
    - name: bulk
      level: 1
      members:
        - /dev/disk/by-id/wwn-0x5000000000000a01
        - /dev/sdb
host_reservation:
  cpu_threads: 12
  memory_mib: 32768
time:
  ntp_servers:
    - 192.168.12.1
    - time.example.com
advanced:
  dev_mode: true
  upgrades_mirror_url: http://mirror.example.com:8080/releases
