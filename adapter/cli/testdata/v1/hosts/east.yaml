hostname: east
oobInterface: mgmt
interfaces:
  - {name: eno1, kind: ethernet, carrier: true}
  - {name: mgmt, kind: vlan, parent: eno1, carrier: true, addresses: [192.168.1.4/24]}
disks:
  - {name: sda, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000101", byId: [/dev/disk/by-id/east-a]}
  - {name: sdb, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000101"}
  - {name: sdc, sizeBytes: 2000398934016, transport: sas, rotational: true, wwn: "0x5000000000000102", byId: [/dev/disk/by-id/east-c]}
  - {name: sdd, sizeBytes: 960197124096, model: Quick 960, serial: Q1, byId: [/dev/disk/by-id/east-d]}
