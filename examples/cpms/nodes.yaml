# The Nodes of machines.yaml. The last one is down.
apiVersion: v1
kind: Node
metadata:
  name: harbor-7xk2p-master-0
  labels:
    node-role.kubernetes.io/control-plane: ""
status:
  conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-02T09:10:00Z"
---
apiVersion: v1
kind: Node
metadata:
  name: harbor-7xk2p-master-1
  labels:
    node-role.kubernetes.io/control-plane: ""
status:
  conditions:
    - type: Ready
      status: "True"
      lastTransitionTime: "2026-03-02T09:11:00Z"
---
apiVersion: v1
kind: Node
metadata:
  name: harbor-7xk2p-master-2
  labels:
    node-role.kubernetes.io/control-plane: ""
status:
  conditions:
    - type: Ready
      status: "Unknown"
      lastTransitionTime: "2026-06-01T12:00:00Z"
