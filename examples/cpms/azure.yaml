# A set on Azure, in three zones of one subnet.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: pier-6tn3w
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: pier-6tn3w
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains:
        platform: Azure
        azure:
          - zone: "1"
          - zone: "2"
          - zone: "3"
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: AzureMachineProviderSpec
            location: swedencentral
            vmSize: Standard_D8s_v5
            image:
              resourceID: /resourceGroups/pier-6tn3w-rg/providers/Microsoft.Compute/images/rhcos
            osDisk:
              osType: Linux
              diskSizeGB: 512
              cachingType: ReadOnly
            dataDisks:
              - nameSuffix: etcd
                diskSizeGB: 64
                lun: 0
                deletionPolicy: Delete
            diagnostics:
              boot:
                storageAccountType: AzureManaged
            vnet: pier-6tn3w-vnet
            subnet: pier-6tn3w-master-subnet
            internalLoadBalancer: pier-6tn3w-internal
            userDataSecret:
              name: master-user-data
