# What kubectl get nodes,storageclasses,volumesnapshotclasses,tenants,secrets prints, cut down.
apiVersion: v1
kind: Node
metadata:
  name: rack1-cp
  labels:
    node-role.kubernetes.io/control-plane: ""
spec:
  podCIDR: 10.244.0.0/24
  taints:
    - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
status:
  addresses:
    - {type: InternalIP, address: 172.22.0.10}
  nodeInfo:
    kubeletVersion: v1.35.2
    containerRuntimeVersion: containerd://2.1.4
---
apiVersion: v1
kind: Node
metadata:
  name: rack1-a
spec:
  podCIDR: 10.244.1.0/24
status:
  addresses:
    - {type: InternalIP, address: 172.22.0.11}
  nodeInfo:
    kubeletVersion: v1.35.2
    containerRuntimeVersion: containerd://2.1.4
---
apiVersion: v1
kind: Node
metadata:
  name: rack1-b
spec:
  podCIDR: 10.244.2.0/24
status:
  addresses:
    - {type: InternalIP, address: 172.22.0.12}
  nodeInfo:
    kubeletVersion: v1.35.2
    containerRuntimeVersion: containerd://2.1.4
---
apiVersion: v1
kind: Node
metadata:
  name: rack1-c
spec:
  podCIDR: 10.244.3.0/24
status:
  addresses:
    - {type: InternalIP, address: 172.22.0.13}
  nodeInfo:
    kubeletVersion: v1.35.2
    containerRuntimeVersion: containerd://2.1.4
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: platform
provisioner: rook-ceph.rbd.csi.ceph.com
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: tenant
provisioner: rook-ceph.rbd.csi.ceph.com
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata:
  name: platform-snapshots
driver: rook-ceph.rbd.csi.ceph.com
deletionPolicy: Delete
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: research
spec:
  owners:
    - {kind: ServiceAccount, name: "system:serviceaccount:tenant-robots:research"}
---
apiVersion: v1
kind: Secret
metadata:
  name: registry-images
  namespace: kmetal-operator-system
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {}}'
---
apiVersion: v1
kind: Secret
metadata:
  name: registry-charts
  namespace: kmetal-operator-system
stringData:
  OCI_ACCESS_TOKEN: replace-me
