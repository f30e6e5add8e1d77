# The API server accepts this class. Its mistakes show only when a machine is created.
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata:
  name: batch-workers
  namespace: shoot--lab--batch
provider: stackit
providerSpec:
  region: EU01
  availabiltyZone: eu01-3
  machineType: c2i.8
  imageId: 7d2c90b4-51ae-4f63-8b07-c3e94a1d6f28
  networking:
    networkId: 19f4e7a2-c06b-4d38-a5e1-62b8d0937c4f
  labels:
    release: 1.30
secretRef:
  name: stackit-batch
  namespace: shoot--lab--batch
---
apiVersion: v1
kind: Secret
metadata:
  name: stackit-batch
  namespace: shoot--lab--batch
data:
  # Made with `echo ID | base64`.
  project-id: NWE4ZTNjNzEtOTRkMC00YjJmLWJjNjYtMGYxN2UyZDlhNDgzCg==
  serviceaccount.json: e30=
  userData: ""
