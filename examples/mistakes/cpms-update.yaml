# $ machinespec check --previous examples/manifests/cpms.yaml
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  replicas: 5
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
