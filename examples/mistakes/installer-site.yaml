# $ machinespec installer site --catalog examples/site/catalog.yaml --ignore installer/vip-unprobed
nodes:
  - {host: ../site/hosts/a1.yaml, draft: ../site/founder.yaml}
  - {host: ../site/hosts/a2.yaml, draft: ../site/joiner.yaml}
  - {host: hosts/a4.yaml, draft: ../site/joiner.yaml}
