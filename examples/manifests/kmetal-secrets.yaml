# The registry credentials that kmetal.yaml names. Only their types and keys are read.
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
  OCI_ACCESS_TOKEN: an example, not a token
