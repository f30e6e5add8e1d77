apiVersion: liken.sh/v1alpha1
kind: Machine
metadata:
  name: web-1
status:
  phase: ready
  boot:
    time: "2026-05-01T06:00:00Z"
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata:
  name: web-1.restart
spec:
  machine: web-1
  requester: firmware-updater
  kind: Restart
  hold: true
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata:
  name: web-1.firmware
spec:
  machine: web-1
  requester: firmware-updater
  kind: Reboot
  hash: 5d1a09c7e3b24f68
  approvedHash: 5d1a09c
---
apiVersion: liken.sh/v1alpha1
kind: Disruption
metadata:
  name: web-1.kernel
spec:
  machine: web1
  requester: liken.sh/machine-operator
  kind: Reboot
