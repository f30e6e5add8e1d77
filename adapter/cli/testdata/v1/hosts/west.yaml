hostname: west
oobInterface: mgmt
interfaces:
  - {name: eno1, kind: ethernet, carrier: true}
  - {name: mgmt, kind: vlan, parent: eno1, carrier: true, addresses: [192.168.2.4/24]}
disks:
  - {name: sda, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000201", byId: [/dev/disk/by-id/west-a]}
  - {name: sdb, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000201"}
  - {name: sdc, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000202", byId: [/dev/disk/by-id/west-c]}
  - {name: sdd, sizeBytes: 960197124096, model: Quick 960, serial: Q2, byId: [/dev/disk/by-id/west-d]}
