apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: masters
  namespace: openshift-machine-api
spec:
  state: Active
  replicas: 4
  strategy:
    type: Recreate
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: harbor
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: harbor-7xk2p
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: OpenStack
        openstack:
          - availabilityZone: nova-a
            rootVolume:
              availabilityZone: cinder-a
          - availabilityZone: nova-b
            rootVolume:
              volumeType: ssd
          - availabilityZone: nova c
      spec:
        lifecycleHooks:
          preDrain:
            - name: EtcdQuorumOperator
              owner: clusteroperator/etcd
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1alpha1
            kind: OpenstackProviderSpec
            flavor: m1.xlarge
            image: harbor-7xk2p-rhcos
            cloudsSecret:
              name: openstack-cloud-credentials
            rootVolume:
              size: 100
              volumeType: ssd
            additionalBlockDevices:
              - name: etcd
                sizeGiB: 8
                storage:
                  type: Local
