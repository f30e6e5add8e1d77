apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata:
  name: workers
  namespace: machines
providerSpec:
  machineType: c2i.16
