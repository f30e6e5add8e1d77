mode: single-node
profile: single-node
region: stored
services:
  dns: false
  load_balancer: true
network:
  topology: routed-host
  floating_ip_cidrs:
    - 10.210.0.0/24
  default_vpc_cidr: 10.170.0.0/16
storage:
  os_disk_layout: compute-tail
  disks:
    - device: /dev/sdc
      use: compute
      class: compute-sdc
host_reservation:
  cpu_threads: 6
  memory_mib: 18432
time:
  ntp_servers:
    - 192.168.12.1
advanced:
  dev_mode: true
  upgrades_mirror_url: https://stored.example.com/releases
