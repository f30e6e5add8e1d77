mode: hyperconverged-init
network: {topology: bridged, floatingIpCidrs: [10.210.0.0/24]}
networks:
  storage: {cidr: 10.70.0.0/24, vlan: 70}
  overlay: {cidr: 10.71.0.0/24, vlan: 71}
  providerVlan: 72
  vips: {api: 192.168.12.10, postgres: 192.168.12.11, openbao: 192.168.12.12, ovnNb: 192.168.12.13, ovnSb: 192.168.12.14, vmselect: 192.168.12.15}
