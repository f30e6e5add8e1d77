# For each platform, the failure domains and provider spec that complete set.yaml.
AWS:
  failureDomains:
    platform: AWS
    aws:
      - placement: {availabilityZone: eu-west-1a}
        subnet: {type: ID, id: subnet-0a1b2c3d}
      - placement: {availabilityZone: eu-west-1b}
        subnet: {type: ARN, arn: "arn:aws:ec2:eu-west-1:111122223333:subnet/subnet-4e5f6a7b"}
      - placement: {availabilityZone: eu-west-1c}
        subnet:
          type: Filters
          filters:
            - {name: "tag:Name", values: [lab-private-c]}
  value:
    apiVersion: machine.openshift.io/v1beta1
    kind: AWSMachineProviderConfig
    instanceType: m7i.xlarge
    placement: {region: eu-west-1}
    ami: {id: ami-0a1b2c3d}
    iamInstanceProfile: {id: lab-master}
    subnet: {id: subnet-0a1b2c3d}
    userDataSecret: {name: master-user-data}
Azure:
  failureDomains:
    platform: Azure
    azure:
      - {zone: "1", subnet: control-1}
      - {zone: "2", subnet: control-2}
  value:
    apiVersion: machine.openshift.io/v1beta1
    kind: AzureMachineProviderSpec
    vmSize: Standard_D8s_v5
    internalLoadBalancer: lab-5fj2c-internal
    osDisk: {diskSizeGB: 512}
    vnet: lab
    subnet: control-1
    userDataSecret: {name: master-user-data}
GCP:
  failureDomains:
    platform: GCP
    gcp:
      - zone: europe-west4-a
      - zone: europe-west4-b
  value:
    apiVersion: machine.openshift.io/v1beta1
    kind: GCPMachineProviderSpec
    machineType: n2-standard-8
    targetPools: [lab-5fj2c-api]
    region: europe-west4
    zone: europe-west4-a
    serviceAccounts: [{email: lab@example.com, scopes: [compute]}]
    userDataSecret: {name: master-user-data}
Nutanix:
  failureDomains:
    platform: Nutanix
    nutanix:
      - name: hall-1
      - name: hall-2
  value:
    apiVersion: machine.openshift.io/v1
    kind: NutanixMachineProviderConfig
    vcpuSockets: 8
    vcpusPerSocket: 1
    memorySize: 32Gi
    systemDiskSize: 120Gi
    image: {type: name, name: rhcos}
    userDataSecret: {name: master-user-data}
OpenStack:
  failureDomains:
    platform: OpenStack
    openstack:
      - availabilityZone: nova-a
        rootVolume: {availabilityZone: cinder-a, volumeType: ssd}
      - availabilityZone: nova-b
        rootVolume: {availabilityZone: cinder-b, volumeType: ssd}
  value:
    apiVersion: machine.openshift.io/v1alpha1
    kind: OpenstackProviderSpec
    flavor: m1.xlarge
    image: rhcos
    rootVolume: {diskSize: 100}
    cloudsSecret: {name: clouds}
    userDataSecret: {name: master-user-data}
VSphere:
  failureDomains:
    platform: VSphere
    vsphere:
      - name: hall-1
      - name: hall-2
  value:
    apiVersion: machine.openshift.io/v1beta1
    kind: VSphereMachineProviderSpec
    numCPUs: 8
    memoryMiB: 32768
    diskGiB: 120
    workspace: {}
    userDataSecret: {name: master-user-data}
