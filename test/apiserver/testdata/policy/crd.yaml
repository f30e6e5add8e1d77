apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: flavorlists.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: FlavorList, plural: flavorlists}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
