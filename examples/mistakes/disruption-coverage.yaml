apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: default
spec:
  selector:
    matchLabels:
      pool: web
  maxUnavailable: 1
---
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: web
spec:
  selector:
    matchLabels:
      pool: web
  maxUnavailable: 2
---
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: database
spec:
  selector:
    matchLabels:
      pool: db
  maxUnavailable: 1
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-1, labels: {pool: web}}
status: {phase: Ready}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-2, labels: {pool: web}}
status: {phase: Ready}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: web-3, labels: {pool: web}}
status: {phase: Ready}
---
apiVersion: liken.sh/v1alpha1
kind: Machine
metadata: {name: db-1, labels: {pool: database}}
status: {phase: Ready}
