# A machine that does not fit the site in ../installer-site.yaml.
hostname: a4
kvm: true
cpuThreads: 64
memoryBytes: 270582939648
oobInterface: eno1
install: {osDiskLayout: whole-disk, rootBytes: 236223201280}
interfaces:
  - {name: eno1, kind: ethernet, carrier: true, speedMbps: 1000, maxMtu: 9000, addresses: [172.16.20.241/24]}
  - {name: ens2f0, kind: ethernet, carrier: true, speedMbps: 25000, maxMtu: 9700}
  - {name: ens2f1, kind: ethernet, carrier: true, speedMbps: 10000, maxMtu: 1500}
routes:
  - {destination: 0.0.0.0/0, gateway: 172.16.20.254, interface: eno1}
disks:
  - {name: sda, sizeBytes: 240057409536, transport: sata, os: true, inUse: true}
  - {name: nvme0n1, sizeBytes: 1920383410176, transport: nvme, byId: [/dev/disk/by-id/nvme-F31]}
  - {name: nvme1n1, sizeBytes: 1920383410176, signatures: [xfs], transport: nvme, byId: [/dev/disk/by-id/nvme-F32]}
  - {name: sdb, sizeBytes: 12000138625024, transport: sas, rotational: true, byId: [/dev/disk/by-id/scsi-H33]}
  - {name: sdc, sizeBytes: 12000138625024, transport: sas, rotational: true, byId: [/dev/disk/by-id/scsi-H34]}
  - {name: sdd, sizeBytes: 12000138625024, transport: sas, rotational: true, byId: [/dev/disk/by-id/scsi-H35]}
