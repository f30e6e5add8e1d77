# A set on GCP, in three zones.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: mole-2hr9c
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: mole-2hr9c
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: GCP
        gcp:
          - zone: europe-north1-a
          - zone: europe-north1-b
          - zone: europe-north1-c
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: GCPMachineProviderSpec
            region: europe-north1
            machineType: n2-standard-8
            disks:
              - boot: true
                autoDelete: true
                sizeGb: 128
                type: pd-ssd
            networkInterfaces:
              - network: mole-2hr9c-network
                subnetwork: mole-2hr9c-master-subnet
            serviceAccounts:
              - email: mole-2hr9c-m@example.iam.gserviceaccount.com
                scopes: [https://www.googleapis.com/auth/cloud-platform]
            tags: [mole-2hr9c-control-plane]
            targetPools: [mole-2hr9c-api]
            userDataSecret:
              name: master-user-data
