# A set on Nutanix, and the Infrastructure object that says what its failure domains are.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: berth-3jq7f
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: berth-3jq7f
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: Nutanix
        nutanix:
          - name: rack-1
          - name: rack-2
          - name: rack-3
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1
            kind: NutanixMachineProviderConfig
            image:
              type: name
              name: berth-3jq7f-rhcos
            vcpuSockets: 8
            vcpusPerSocket: 1
            memorySize: 32Gi
            systemDiskSize: 120Gi
            dataDisks:
              - diskSize: 32Gi
                deviceProperties: {deviceType: Disk, adapterType: SCSI, deviceIndex: 1}
            userDataSecret:
              name: master-user-data
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: Nutanix
    nutanix:
      failureDomains:
        - name: rack-1
          cluster: {type: Name, name: element-1}
          subnets: [{type: Name, name: nodes}]
        - name: rack-2
          cluster: {type: Name, name: element-2}
          subnets: [{type: Name, name: nodes}]
        - name: rack-3
          cluster: {type: Name, name: element-3}
          subnets: [{type: Name, name: nodes}]
status:
  infrastructureName: berth-3jq7f
