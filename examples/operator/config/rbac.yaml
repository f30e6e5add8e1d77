# The operator's account, with all that it may do.
apiVersion: v1
kind: Namespace
metadata:
  name: machinespec-system
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: machinespec-operator, namespace: machinespec-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: machinespec-operator}
rules:
  - {apiGroups: [liken.sh], resources: [machines, clusters, disruptions], verbs: [list, watch]}
  - {apiGroups: [liken.sh], resources: [machinedisruptionbudgets], verbs: [list, watch, create]}
  - {apiGroups: [liken.sh], resources: [machinedisruptionbudgets/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: machinespec-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: machinespec-operator}
subjects:
  - {kind: ServiceAccount, name: machinespec-operator, namespace: machinespec-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: machinespec-system}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: machinespec-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects:
  - {kind: ServiceAccount, name: machinespec-operator, namespace: machinespec-system}
