mode: single-node
profile: single-node
region: region-1
services:
  dns: true
  load_balancer: true
  monitoring: true
network:
  topology: routed-host
  floating_ip_cidrs:
    - 10.201.0.0/24
  default_vpc_cidr: 10.160.0.0/16
storage:
  os_disk_layout: compute-tail
  disks:
    - device: /dev/md/bulk
      use: compute
      class: compute-bulk
  md_arrays:
    - name: bulk
      level: 1
      members:
        - /dev/disk/by-id/wwn-0x50014ee2aa000001
        - /dev/disk/by-id/wwn-0x50014ee2aa000002
host_reservation:
  cpu_threads: 2
  memory_mib: 9984
time:
  ntp_servers:
    - 192.168.178.1
advanced:
  dev_mode: true
  upgrades_mirror_url: https://releases.example.com/stratum
