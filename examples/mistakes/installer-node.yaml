# $ machinespec installer validate --raw --host examples/installer/host-rack.yaml --enable-mode hyperconverged-join
mode: join
region: hall-a
cluster:
  join_address: 172.16.20.11
  join_token: two words
  caFingerprint: sha256:5f1c0a7e9b3d4c2a8e6f0b1d3c5a7e9f2b4d6c8a0e1f3b5d7c9a2e4f6b8d0c1a
storage:
  os_disk_layout: compute-tail
