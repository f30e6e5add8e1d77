# Stand-ins that store any content, for kinds whose CRDs the tests do not have.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kmetals.clastix.io}
spec:
  group: clastix.io
  scope: Cluster
  names: {kind: KMetal, plural: kmetals}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: machineclasses.machine.sapcloud.io}
spec:
  group: machine.sapcloud.io
  scope: Namespaced
  names: {kind: MachineClass, plural: machineclasses}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
