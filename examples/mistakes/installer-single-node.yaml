# $ machinespec installer validate --host examples/installer/host-desk.yaml
regoin: home
network:
  floatingIpCidrs:
    - 10.200.0.0/24
    - 10.210.0.1/24
storage:
  mdArrays:
    - name: bulk
      level: 0
      members: [/dev/sda, /dev/sdb]
  disks:
    - {device: /dev/md/bulk, use: compute}
    - {device: /dev/nvme0n1, use: compute}
    - {device: /dev/disk/by-id/wwn-0x50014ee2aa000001, use: compute}
hostReservation:
  memoryMiB: 4096
time:
  ntpServers: ["192.168.178.1:123"]
