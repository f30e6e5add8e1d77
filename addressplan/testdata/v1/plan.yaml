# Frozen: every later version must read this file, and fill it in the same way.
networks:
  - {name: management, range: 10.30.0.0/24, vlan: 2}
  - {name: gateway, range: 10.30.1.1, vlan: 0}
  - {name: dhcp, range: 10.30.1.100-10.30.1.199}
  - {name: phones, range: 10.30.1.200..10.30.1.249, vlan: auto}
  - {name: backup, size: 26, within: 10.30.0.0/16, vlan: 3}
  - name: tenants
    size: 22
    within: 10.30.0.0/16
    vlan: auto
  - {name: pods, size: 12}
  - {name: pods-v6, size: 56, within: "fd30::/48"}
