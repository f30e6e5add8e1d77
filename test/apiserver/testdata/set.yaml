# A valid set with every field of the CRD's spec. platforms.yaml has the rest of it.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
  labels: {team: platform}
  annotations: {example.com/note: kept}
  finalizers: [example.com/guard]
spec:
  machineNamePrefix: control
  state: Active
  replicas: 3
  strategy: {type: RollingUpdate}
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: lab-5fj2c
      machine.openshift.io/cluster-api-machine-role: master
    matchExpressions:
      - {key: machine.openshift.io/cluster-api-machine-type, operator: In, values: [master]}
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: lab-5fj2c
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
        annotations: {example.com/note: kept}
      spec:
        metadata:
          name: node
          generateName: node-
          namespace: default
          labels: {tier: control}
          annotations: {example.com/note: kept}
          ownerReferences:
            - {apiVersion: v1, kind: ConfigMap, name: owner, uid: 0c1f6c1e-7a52-4b0e-9d57-3f1a8b6e2d44, controller: true, blockOwnerDeletion: true}
        lifecycleHooks:
          preDrain:
            - {name: EtcdQuorumOperator, owner: clusteroperator/etcd}
          preTerminate:
            - {name: example.com/backup, owner: backup-controller}
        providerID: example://control
        taints:
          - {key: dedicated, value: control, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}
