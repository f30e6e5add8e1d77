# Every further node, whatever its disks are called.
mode: hyperconverged-join
cluster:
  joinAddress: 172.16.20.240
  joinToken: replace-with-your-token
  caFingerprint: sha256:5f1c0a7e9b3d4c2a8e6f0b1d3c5a7e9f2b4d6c8a0e1f3b5d7c9a2e4f6b8d0c1a
links:
  - {name: data, kind: bond, bondMode: 802.3ad, members: [ens2f0, ens2f1], purposes: [storage, overlay]}
storage:
  mdArrays:
    - {name: fast, level: 1, match: {transport: nvme}, count: 2}
  disks:
    - {device: /dev/md/fast, use: compute, class: fast}
    - {match: {rotational: true, minSize: 8T}, count: all, use: ceph}
