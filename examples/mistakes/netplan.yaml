# $ machinespec net overlaps
networks:
  - name: services
    range: 10.96.0.0/12
  - name: storage
    range: 10.100.0.0/24 # A /12 reaches further than it looks.
  - name: dhcp
    range: 192.168.10.100-192.168.10.200
  - name: load-balancers
    range: 192.168.10.200-192.168.10.250 # Both ends belong to a range.
  - name: tenants
    range: 10.20.2.0/22 # A /22 cannot start here.
  - name: printers
    range: 192.168.30.90..192.168.30.9
    vlan: 4095
