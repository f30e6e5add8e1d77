# $ machinespec cpms plan
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  replicas: 3
  strategy:
    type: RollingUpdate
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: harbor-7xk2p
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
              volumeType: ssd
          - availabilityZone: nova-b
            rootVolume:
              availabilityZone: cinder-b
              volumeType: ssd
          - availabilityZone: nova-c
            rootVolume:
              availabilityZone: cinder-c
              volumeType: ssd
      spec:
        lifecycleHooks:
          preDrain:
            - name: EtcdQuorumOperator
              owner: clusteroperator/etcd
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1alpha1
            kind: OpenstackProviderSpec
            cloudName: openstack
            cloudsSecret:
              name: openstack-cloud-credentials
              namespace: openshift-machine-api
            flavor: m1.xlarge
            image: harbor-7xk2p-rhcos
            rootVolume:
              diskSize: 100
            networks:
              - subnets:
                  - filter:
                      name: harbor-7xk2p-nodes
                      tags: openshiftClusterID=harbor-7xk2p
            securityGroups:
              - name: harbor-7xk2p-master
            serverGroupName: harbor-7xk2p-master
            serverMetadata:
              openshiftClusterID: harbor-7xk2p
            tags:
              - openshiftClusterID=harbor-7xk2p
            trunk: true
            userDataSecret:
              name: master-user-data
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: harbor-7xk2p-master-3
  namespace: openshift-machine-api
  creationTimestamp: "2026-03-02T09:00:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: harbor-7xk2p
    machine.openshift.io/cluster-api-machine-role: master
    machine.openshift.io/cluster-api-machine-type: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1alpha1
      kind: OpenstackProviderSpec
      cloudName: openstack
      cloudsSecret:
        name: openstack-cloud-credentials
        namespace: openshift-machine-api
      flavor: m1.xlarge
      image: harbor-7xk2p-rhcos
      availabilityZone: nova-a
      rootVolume:
        diskSize: 100
        availabilityZone: cinder-a
        volumeType: ssd
      networks:
        - subnets:
            - filter:
                name: harbor-7xk2p-nodes
                tags: openshiftClusterID=harbor-7xk2p
      securityGroups:
        - name: harbor-7xk2p-master
      serverGroupName: harbor-7xk2p-master
      serverMetadata:
        openshiftClusterID: harbor-7xk2p
      tags:
        - openshiftClusterID=harbor-7xk2p
      trunk: true
      userDataSecret:
        name: master-user-data
status:
  phase: Running
  nodeRef:
    kind: Node
    name: harbor-7xk2p-master-3
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: harbor-7xk2p-master-4
  namespace: openshift-machine-api
  creationTimestamp: "2026-03-02T09:01:00Z"
  labels:
    machine.openshift.io/cluster-api-cluster: harbor-7xk2p
    machine.openshift.io/cluster-api-machine-role: master
    machine.openshift.io/cluster-api-machine-type: master
spec:
  providerSpec:
    value:
      apiVersion: machine.openshift.io/v1alpha1
      kind: OpenstackProviderSpec
      cloudName: openstack
      cloudsSecret:
        name: openstack-cloud-credentials
        namespace: openshift-machine-api
      flavor: m1.xlarge
      image: harbor-7xk2p-rhcos
      availabilityZone: nova-b
      rootVolume:
        diskSize: 100
        availabilityZone: cinder-b
        volumeType: ssd
      networks:
        - subnets:
            - filter:
                name: harbor-7xk2p-nodes
                tags: openshiftClusterID=harbor-7xk2p
      securityGroups:
        - name: harbor-7xk2p-master
      serverGroupName: harbor-7xk2p-master
      serverMetadata:
        openshiftClusterID: harbor-7xk2p
      tags:
        - openshiftClusterID=harbor-7xk2p
      trunk: true
      userDataSecret:
        name: master-user-data
status:
  phase: Running
  nodeRef:
    kind: Node
    name: harbor-7xk2p-master-4
