hostname: stored-1
kvm: true
cpuThreads: 48
memoryBytes: 206158430208
oobInterface: bond0
install: {mode: hyperconverged-init, osDiskLayout: compute-tail, rootBytes: 107374182400, computeTailBytes: 322122547200}
interfaces:
  - {name: lo, kind: loopback, carrier: true, addresses: [127.0.0.1/8]}
  - {name: eno1, kind: ethernet, mac: "02:00:00:00:01:01", carrier: true, speedMbps: 1000, mtu: 1500, maxMtu: 9000, master: bond0}
  - {name: bond0, kind: bond, carrier: true, addresses: [192.168.12.4/24, "2001:db8:12::4/64"], dhcpNtpServers: [192.168.12.1]}
  - {name: ens1, kind: ethernet, carrier: true, speedMbps: 25000}
  - {name: ens2, kind: ethernet, carrier: true, speedMbps: 25000}
  - {name: ens3, kind: ethernet, carrier: true, speedMbps: 10000}
  - {name: wlan0, kind: wireless, carrier: false}
  - {name: br0, kind: bridge, carrier: false}
  - {name: bond0.5, kind: vlan, carrier: true}
  - {name: tun0, kind: tunnel, carrier: true}
  - {name: ifb0, kind: other, carrier: false}
routes:
  - {destination: 0.0.0.0/0, gateway: 192.168.12.1, interface: bond0}
  - {destination: 172.25.0.0/16}
disks:
  - {name: nvme0n1, sizeBytes: 480103981056, model: Boot 480, transport: nvme, signatures: [gpt, ext4], os: true, inUse: true}
  - {name: sda, sizeBytes: 2000398934016, transport: sas, rotational: true, byId: [/dev/disk/by-id/wwn-0x5000000000000a01]}
  - {name: sdb, sizeBytes: 2000398934016, transport: sas, rotational: true}
  - {name: sdc, sizeBytes: 960197124096, transport: sata}
  - {name: sdd, sizeBytes: 15376318464, transport: usb, removable: true, readOnly: true}
notes: ["the lease of ens1 could not be read"]
