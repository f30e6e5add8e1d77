mode: join
profile: hyperconverged
cluster:
  join_address: "192.168.12.240:9443"
  join_token: not-a-real-token
  ca_fingerprint: sha256:aa11bb22cc33dd44ee55ff66aa11bb22cc33dd44ee55ff66aa11bb22cc33dd44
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
