# Values for the kmetal-operator chart: two operators, on infrastructure nodes.
replicaCount: 2
logLevel: 1
nodeSelector:
  node-role.kubernetes.io/control-plane: null # Helm merges maps, so only null removes the default.
  example.org/pool: infrastructure
tolerations: []
imagePullSecrets:
  - name: registry-images
