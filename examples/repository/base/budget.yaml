apiVersion: liken.sh/v1alpha1
kind: MachineDisruptionBudget
metadata:
  name: default
spec:
  maxUnavailable: 2
