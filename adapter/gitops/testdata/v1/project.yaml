# Format version 1, with every key. Never edit it: later releases must read it as it is.
version: 1
exclude: ["attic/**"]
clusters:
  - name: north
    paths: [north]
    values: [values.yaml]
    vars: {ZONE: eu01-m, SIZE: 64, SPOT: no}
rules:
  - severity: {machineclass/metro-zone: error}
  - paths: ["north/**"]
    ignore: ["disruption/*"]
baseline: known.json
