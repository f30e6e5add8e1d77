# A draft for host-desk.yaml: one floating range, and two hard disks as a mirror.
network:
  floatingIpCidrs: [10.201.0.0/24]
storage:
  mdArrays:
    - {name: bulk, level: 1, members: [/dev/sda, /dev/sdb]}
  disks:
    - {device: /dev/md/bulk, use: compute}
