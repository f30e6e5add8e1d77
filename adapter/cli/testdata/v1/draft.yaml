mode: single-node
network: {floatingIpCidrs: [10.210.0.0/24]}
storage:
  mdArrays:
    - {name: pair, level: 1, match: {transport: sas, rotational: true, minSize: 1T, maxSize: 2Ti}, count: 2}
  disks:
    - {device: /dev/md/pair, use: compute}
    - {match: {model: "Quick *", serial: "Q?"}, count: all, use: compute}
