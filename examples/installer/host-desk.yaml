# A small machine on a home network. The end of its system disk is left to VMs.
hostname: desk
kvm: true
cpuThreads: 12
memoryBytes: 67108864000
oobInterface: enp2s0
install: {mode: single-node, osDiskLayout: compute-tail, rootBytes: 85899345920, computeTailBytes: 412316860416}
interfaces:
  - {name: enp2s0, kind: ethernet, carrier: true, speedMbps: 2500, addresses: [192.168.178.30/24], dhcpNtpServers: [192.168.178.1]}
  - {name: wg0, kind: tunnel, carrier: true, addresses: [10.200.0.7/24]}
routes:
  - {destination: 0.0.0.0/0, gateway: 192.168.178.1, interface: enp2s0}
disks:
  - {name: nvme0n1, sizeBytes: 500107862016, transport: nvme, os: true, inUse: true}
  - {name: sda, sizeBytes: 4000787030016, transport: sata, rotational: true, byId: [/dev/disk/by-id/wwn-0x50014ee2aa000001]}
  - {name: sdb, sizeBytes: 4000787030016, transport: sata, rotational: true, byId: [/dev/disk/by-id/wwn-0x50014ee2aa000002]}
