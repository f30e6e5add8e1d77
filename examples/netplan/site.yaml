# The address plan of one site, for the net commands.
networks:
  - {name: management, range: 10.20.0.0/24, vlan: 100}
  - {name: storage, range: 10.20.1.0/24, vlan: 101}
  - {name: tenants, range: 10.20.4.0/22, vlan: 103}
  - {name: load-balancers, range: 10.20.2.10-10.20.2.99}
  - {name: services, range: 10.96.0.0/12}
  - {name: pods, range: 10.244.0.0/16}
  - {name: pods-v6, range: "fd42:20::/56"}
