mode: ha-init
profile: hyperconverged
region: stored
services:
  dns: false
  load_balancer: true
  object_storage: true
network:
  topology: bridged
  floating_ip_cidrs:
    - 10.210.0.0/24
  default_vpc_cidr: 10.170.0.0/16
networks:
  storage:
    cidr: 10.70.0.0/24
    vlan: 70
    mtu: 1500
  overlay:
    cidr: 10.71.0.0/24
    vlan: 71
    mtu: 1500
  provider_vlan: 72
cluster:
  vips:
    api: 192.168.12.10
    postgres: 192.168.12.11
    openbao: 192.168.12.12
    ovn_nb: 192.168.12.13
    ovn_sb: 192.168.12.14
    vmselect: 192.168.12.15
  planned_size: 5
storage:
  os_disk_layout: compute-tail
host_reservation:
  cpu_threads: 8
  memory_mib: 22528
time:
  ntp_servers:
    - 192.168.12.1
advanced:
  dev_mode: false
  upgrades_mirror_url: https://stored.example.com/releases
