# A plan with values left for net allocate to fill in.
networks:
  - {name: office, range: 10.21.0.0/24, vlan: 2}
  - {name: cameras, size: 26, within: 10.21.0.0/16, vlan: auto}
  - {name: guests, size: 23, within: 10.21.0.0/16, vlan: auto}
