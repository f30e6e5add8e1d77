# A set on vSphere, and the Infrastructure object that says what its failure domains are.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: slip-8vd5k
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: slip-8vd5k
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: VSphere
        vsphere:
          - name: hall-a
          - name: hall-b
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: VSphereMachineProviderSpec
            numCPUs: 8
            memoryMiB: 32768
            diskGiB: 120
            dataDisks:
              - name: etcd
                sizeGiB: 32
            workspace: {}
            userDataSecret:
              name: master-user-data
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: VSphere
    vsphere:
      failureDomains:
        - name: hall-a
          region: north
          zone: a
          server: vcenter.example.com
          topology:
            datacenter: north
            computeCluster: /north/host/a
            resourcePool: /north/host/a/Resources
            datastore: /north/datastore/a
            networks: [nodes]
        - name: hall-b
          region: north
          zone: b
          server: vcenter.example.com
          topology:
            datacenter: north
            computeCluster: /north/host/b
            resourcePool: /north/host/b/Resources
            datastore: /north/datastore/b
            networks: [nodes]
status:
  infrastructureName: slip-8vd5k
