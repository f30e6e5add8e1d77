apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: default
spec:
  selector:
    matchLabels:
      pool: web
  maxUnavailable: 25%
---
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: database
spec:
  selectors:
    matchLabels:
      pool: database
  maxUnavailable: 0
---
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: rack-east
spec:
  selector:
    matchLabels:
      row: 4
    matchExpressions:
      - {key: rack name, operator: in, values: [east]}
      - {key: canary, operator: DoesNotExist, values: ["true"]}
  maxUnavailable: 2
