# A pool of STACKIT workers that the autoscaler can grow from zero.
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata:
  name: batch-workers
  namespace: shoot--lab--batch
provider: stackit
providerSpec:
  region: eu01
  availabilityZone: eu01-3
  machineType: c2i.8
  bootVolume:
    size: 80
    performanceClass: storage_premium_perf6
    source:
      type: image
      id: 7d2c90b4-51ae-4f63-8b07-c3e94a1d6f28
  networking:
    networkId: 19f4e7a2-c06b-4d38-a5e1-62b8d0937c4f
  allowedAddresses:
    - 100.96.0.0/11
  labels:
    pool: batch
secretRef:
  name: stackit-batch
  namespace: shoot--lab--batch
nodeTemplate:
  capacity: {cpu: 8, gpu: 0, memory: 16Gi}
  instanceType: c2i.8
  region: eu01
  zone: eu01-3
---
apiVersion: v1
kind: Secret
metadata:
  name: stackit-batch
  namespace: shoot--lab--batch
stringData:
  project-id: 5a8e3c71-94d0-4b2f-bc66-0f17e2d9a483
  serviceaccount.json: '{"id": "an example, not a key"}'
  userData: |
    #cloud-config
    hostname: <<MACHINE_NAME>>
    write_files:
      - path: /var/lib/kubelet/bootstrap-token
        content: <<BOOTSTRAP_TOKEN>>
