# Up to three machines of the whole fleet may be out at once ...
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: default
spec:
  maxUnavailable: 3
---
# ... but only one of the database's,
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: database
spec:
  selector:
    matchLabels:
      pool: database
  maxUnavailable: 1
---
# and two in the east rack, not counting its canaries.
apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: rack-east
spec:
  selector:
    matchExpressions:
      - {key: rack, operator: In, values: [east]}
      - {key: canary, operator: DoesNotExist}
  maxUnavailable: 2
