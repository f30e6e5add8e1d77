# A set on AWS, with a zone and a subnet in each failure domain.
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
      machine.openshift.io/cluster-api-cluster: quay-4mz8d
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: quay-4mz8d
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: AWS
        aws:
          - placement:
              availabilityZone: eu-north-1a
            subnet:
              type: Filters
              filters:
                - name: tag:Name
                  values: [quay-4mz8d-private-a]
          - placement:
              availabilityZone: eu-north-1b
            subnet:
              type: Filters
              filters:
                - name: tag:Name
                  values: [quay-4mz8d-private-b]
          - placement:
              availabilityZone: eu-north-1c
            subnet:
              type: Filters
              filters:
                - name: tag:Name
                  values: [quay-4mz8d-private-c]
      spec:
        lifecycleHooks:
          preDrain:
            - name: EtcdQuorumOperator
              owner: clusteroperator/etcd
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: AWSMachineProviderConfig
            ami:
              id: ami-0123456789abcdef0
            instanceType: m7i.xlarge
            iamInstanceProfile:
              id: quay-4mz8d-master-profile
            blockDevices:
              - ebs: {volumeType: gp3, volumeSize: 120, encrypted: true}
            placement:
              region: eu-north-1
            credentialsSecret:
              name: aws-cloud-credentials
            userDataSecret:
              name: master-user-data
