# $ machinespec check --as kmetal-values
replicaCount: 2
leaderElection:
  enabled: false
image:
  tag: v1.0.1
nodeSelector: {}
tolerations: []
metrics:
  port: 8081
kmetal:
  keepOnUninstal: true
