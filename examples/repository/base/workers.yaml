apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata:
  name: workers
  namespace: machines
provider: stackit
providerSpec:
  region: eu01
  availabilityZone: ${ZONE}
  machineType: c2i.4
  imageId: 5B8E1F6A-27C4-4D90-A3E1-9F0C6D72B845
  networking:
    networkId: 0e6f3b52-8a1d-4c77-b9e4-52d8a0c1f3e6
secretRef:
  name: stackit
  namespace: machines
